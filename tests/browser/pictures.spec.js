// SVG, PNG and animated SVG.
import { expect } from "@playwright/test";
import { article, offsetlab, pages, test } from "../support/hosts.js";
import { visitBar } from "../support/locators.js";
import { CRASH, crash, download, expectScript, press } from "../support/playground.js";
import { paints, shapes, visibleTexts } from "../support/shapes.js";

test("the page exports what the CLI renders, and a PNG of it", async ({ page, site }) => {
  await page.goto(offsetlab("link", CRASH, "--base", site.url, "--step=5"));
  await expectScript(page, crash);
  await press(page, "Share");
  const svg = await download(page, "This step as SVG");
  expect([svg.name, `${svg.content}`]).toEqual(["step-5.svg", `${offsetlab("render", CRASH, "--step=5")}\n`]);
  expect(`${(await download(page, "Animated SVG")).content}`).toBe(`${offsetlab("render", CRASH, "--animate")}\n`);

  const png = await download(page, "This step as PNG");
  const drawn = await page.evaluate(
    async (bytes) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context.drawImage(image, 0, 0);
      const colours = new Set(new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer));
      return { width: image.width, colours: colours.size };
    },
    [...png.content],
  );
  expect([png.name, drawn.width]).toEqual(["step-5.png", 1760]);
  expect(drawn.colours).toBeGreaterThan(100);
});

test("the animation rests on each step just as that step's own picture shows it", async ({ page, host }) => {
  const steps = [1, 3, 5, 8, 9, 13, 16];
  const stills = steps.map((step) => [`${step}.svg`, offsetlab("render", CRASH, `--step=${step}`)]);
  const { url } = await host(
    pages({ "all.svg": offsetlab("render", CRASH, "--animate"), ...Object.fromEntries(stills) }),
  );
  await page.goto(`${url}all.svg`);
  const duration = await page.evaluate(() => document.getAnimations()[0].effect.getTiming().duration);
  const shown = new Set();
  for (let time = 0; time < duration; time += 700) {
    await page.evaluate((currentTime) => {
      for (const animation of document.getAnimations()) Object.assign(animation, { playbackRate: 0, currentTime });
    }, time);
    shown.add((await page.evaluate(visibleTexts)).join("\n"));
  }
  for (const step of steps) {
    await page.goto(`${url}${step}.svg`);
    expect([...shown], `step ${step}`).toContain((await page.evaluate(visibleTexts)).join("\n"));
  }
});

test("under reduced motion the animation is its last step", async ({ page, host }) => {
  const { url } = await host(
    pages({ "all.svg": offsetlab("render", CRASH, "--animate"), "last.svg": offsetlab("render", CRASH) }),
  );
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto(`${url}last.svg`);
  const last = await page.evaluate(visibleTexts);
  await page.goto(`${url}all.svg`);
  expect(await page.evaluate(() => document.getAnimations().length)).toBe(0);
  expect(await page.evaluate(visibleTexts)).toEqual(last);
});

test("the animation plays in an <img>", async ({ page, host }) => {
  const post = {
    "index.html": article('<img src="all.svg" alt="The crash">'),
    "all.svg": offsetlab("render", CRASH, "--animate"),
  };
  await page.goto((await host(pages(post))).url);
  const first = await page.getByRole("img").screenshot();
  await expect.poll(async () => first.equals(await page.getByRole("img").screenshot())).toBe(false);
});

for (const colorScheme of ["light", "dark"]) {
  test(`a picture is painted as the page is, in ${colorScheme}`, async ({ page, site, host }) => {
    await page.emulateMedia({ colorScheme });
    await page.goto(offsetlab("link", "scenes/tour.lab", "--base", site.url));
    await expect(visitBar(page)).toBeVisible();
    await expect(shapes(page, "twice").first()).toBeVisible();
    const onPage = await page.evaluate(paints);
    await page.goto(
      `${(await host(pages({ "a.svg": offsetlab("render", "scenes/tour.lab", "--width=1040") }))).url}a.svg`,
    );
    const shared = Object.entries(await page.evaluate(paints)).filter(([kind]) => kind in onPage);
    expect(shared.length).toBeGreaterThan(25);
    expect(onPage).toMatchObject(Object.fromEntries(shared));
  });
}
