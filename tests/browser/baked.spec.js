// Baked figures in other people's pages, alone and inside the element. The site is on a second origin.
import { expect } from "@playwright/test";
import { expectAccessible } from "../support/access.js";
import { bake, currentStop, DIRECTED, drawn, HOSTILE_CSS } from "../support/figures.js";
import { article, pages, test } from "../support/hosts.js";
import { button, command, position, sentence, story } from "../support/locators.js";
import { expectScript, press } from "../support/playground.js";

const loader = (site) => `<script type="module" src="${site.url}offset-lab.js"></script>`;

const postTest = test.extend({
  post: async ({ page, host }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    await use(async (html, headers) => {
      const post = await host(pages({ "index.html": article(html) }, headers));
      await page.goto(post.url);
      return post;
    });
    expect(errors).toEqual([]);
  },
});

postTest("two figures step apart under hostile CSS, and ask nothing of anybody", async ({ page, site, post }) => {
  const html = bake(DIRECTED, site.url);
  const { asked } = await post(`<style>${HOSTILE_CSS}</style>${html}${html}`);
  const [first, second] = await page.getByRole("figure").all();
  await expect(drawn(first, "Not committed")).toHaveCSS("font-style", "normal");
  const { height } = await first.boundingBox();
  await press(first, "Step");
  expect(await first.evaluate((figure) => figure.getAnimations({ subtree: true }).length)).toBeGreaterThan(0);
  await expect(currentStop(first)).toContainText("mail crashes.");
  await expect(drawn(first, "Not committed")).toHaveCount(0);
  await expect(currentStop(second)).toContainText("The mail is out.");
  expect((await first.boundingBox()).height).toBe(height);
  expect([site.asked, asked.filter((path) => !path.endsWith("icon.svg"))]).toEqual([[], ["/some/path/"]]);
});

postTest("by keyboard it plays to the question, waits, and judges the answer", async ({ page, site, post }) => {
  await page.clock.install();
  await post(bake(DIRECTED, site.url));
  await button(page, "Play").press("Enter");
  await page.clock.runFor(60_000);
  await expect(currentStop(page)).toContainText("Whose mail goes out again?");
  await button(page, "(a) Nobody's").press("Enter");
  await page.clock.runFor(60_000);
  await expect(page.locator("[aria-live]")).toContainText("Not quite. The answer: (b) A");
  await expect(page.getByRole("img")).toHaveAccessibleName(/Mails sent.*more than once/);
  await page.keyboard.press("ArrowLeft");
  await expect(page.getByText("3 / 4")).toBeVisible();
});

for (const [width, colorScheme, background] of [
  [320, "dark", /^rgb\(\d\d, /],
  [900, "light", /^rgb\(255, /],
]) {
  postTest(`it fits ${width} px in ${colorScheme}, and is accessible`, async ({ page, site, post }) => {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    await post(bake(DIRECTED, site.url, "--lang=ko"));
    await expect(page.getByRole("figure")).toHaveCSS("background-color", background);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    expect((await drawn(page, "Not committed").boundingBox()).height).toBeGreaterThan(12);
    await expectAccessible(page);
  });
}

postTest("without JavaScript it is a picture and a list, with the answer folded", async ({ page, site, post }) => {
  await post(bake(DIRECTED, site.url), { "content-security-policy": "script-src 'none'" });
  await expect(page.getByRole("img")).toHaveAccessibleName(/crashed/);
  await expect(currentStop(page)).toHaveCount(2);
  await expect(button(page, "Step")).toHaveCount(0);
  await page.getByText("Show the answer").click();
  await expect(page.getByText("The answer: (b) A")).toBeVisible();
});

postTest("an author's text stays text", async ({ page, site, post }) => {
  const text = '</script></style><img src=x onerror="alert(1)"> &amp; <!--';
  const script = DIRECTED.replace(
    /^(# figure: (?:title|caption|callout|predict|option|effect)[^=\n]*= ).*/gm,
    `$1${text}`,
  );
  await post(`${bake(script, site.url)}<p>The end</p>`);
  await expect(page.getByRole("figure")).toHaveAccessibleName(text);
  await expect(currentStop(page)).toContainText(text);
  await press(page, "Step");
  await press(page, `(a) ${text}`);
  await expect(page.locator("img")).toHaveCount(0);
  await expect(page.getByText("The end")).toBeVisible();
});

postTest("Try it yourself opens the playground at that step", async ({ page, context, site, post }) => {
  await post(bake(DIRECTED, site.url));
  await press(page, "Step");
  const [lab] = await Promise.all([context.waitForEvent("page"), page.getByText("Try it yourself").click()]);
  await expectScript(lab, DIRECTED);
  await expect(position(lab)).toHaveText("step 6 of 10");
});

postTest("the element shows a baked figure, and loads the wasm when asked", async ({ page, site, post }) => {
  await post(`${loader(site)}<offset-lab>${bake(DIRECTED, site.url)}</offset-lab>`);
  await press(page, "Step");
  await page.waitForLoadState("networkidle");
  expect(site.asked).toEqual(["/some/path/offset-lab.js"]);
  await page.getByText("Try it yourself").click();
  await expect(command(page)).toBeVisible();
  await expect(position(page)).toHaveText("step 6 of 10");
  await expect(button(page, "Play")).toBeFocused();
  await expect(page.getByRole("figure")).toHaveCount(0);
});

postTest("the live element follows the directions, and names a wrong one", async ({ page, site, post }) => {
  await post(`${loader(site)}<offset-lab>${DIRECTED}</offset-lab>`);
  await expect(sentence(page)).toHaveText("The mail is out.");
  await expect(page.getByText("Who is mailed twice?", { exact: true })).toBeVisible();
  await expect(button(page, "Back")).toBeDisabled();
  await press(page, "Play");
  await expect(button(page, "Play")).toBeVisible();
  await press(page, "(b) A");
  await expect(story(page)).toContainText("Right. (b) A");
  await press(page, "Back");
  await press(page, "Back");
  await expect(position(page)).toHaveText("step 6 of 10");
  await page.locator("offset-lab").evaluate((lab) => lab.load("topic t\n# figure: hide tt"));
  await expect(story(page)).toContainText(/Line 2, column 16.*called tt/);
});

postTest("both take a sensible width in flex, grid and table layouts", async ({ page, site, post }) => {
  const baked = bake(DIRECTED, site.url);
  const layouts = [baked, `<offset-lab>${baked}</offset-lab>`, `<offset-lab>${DIRECTED}</offset-lab>`].flatMap((it) => [
    `<div style="display:flex">${it}</div>`,
    `<div style="display:grid;justify-items:center">${it}</div>`,
    `<table><tr><td>${it}</td></tr></table>`,
  ]);
  await post(loader(site) + layouts.join(""));
  const figures = page.locator("offset-lab, figure");
  await page.locator("offset-lab").last().scrollIntoViewIfNeeded();
  await expect(sentence(page.locator("offset-lab").last())).toBeVisible();
  for (const width of [1200, 360]) {
    await page.setViewportSize({ width, height: 800 });
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    for (const figure of await figures.all())
      expect((await figure.boundingBox()).width).toBeGreaterThan(Math.min(640, width - 50));
  }
});
