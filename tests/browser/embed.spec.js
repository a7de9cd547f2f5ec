// The Embed dialog, and the code that it gives pasted into a page on another origin.
import { expect } from "@playwright/test";
import { expectAccessible } from "../support/access.js";
import { article, offsetlab, pages, test } from "../support/hosts.js";
import { group, header, picture, presenterBar, qrCode, timeline } from "../support/locators.js";
import { CRASH, crash, expectScript, press, writeScript } from "../support/playground.js";

const code = (page) => page.getByLabel("Code to paste");

test("the element's code reproduces the preview, whatever the script holds", async ({ page, site, host }) => {
  const script = 'topic t\n\n# </offset-lab> & <!--\nproduce t "<b>" &amp;\nproduce t C\n';
  await page.goto(site.url);
  await writeScript(page, script);
  await expect(page.getByRole("heading", { name: "t", exact: true })).toBeVisible();
  await timeline(page).fill("2");
  await press(page, "Embed");
  await page.getByLabel("Theme").selectOption("Dark");
  await expect(page.getByRole("group", { name: "Preview" }).getByText("<b>", { exact: true })).toBeVisible();
  const html = await code(page).inputValue();
  expect(html).not.toContain("\n\n");

  await page.goto((await host(pages({ "index.html": article(html) }))).url);
  const figure = page.locator("offset-lab");
  await expect(picture(figure)).toHaveCSS("color-scheme", "dark");
  await expect
    .poll(() => figure.evaluate((lab) => [lab.script, lab.state.step]))
    .toEqual([script.replace("\n\n", "\n"), 2]);
});

test("the iframe works in a page that allows no script, and is tall enough", async ({ page, site, host }) => {
  await page.goto(offsetlab("link", CRASH, "--base", site.url, "--step=5"));
  await expectScript(page, crash);
  await press(page, "Embed");
  await page.getByLabel("Form").selectOption("iframe");
  await expect(page.getByRole("dialog").frameLocator("iframe").getByText("step 5 of 19")).toBeVisible();
  const html = (await code(page).inputValue()).replace("<iframe", '<iframe sandbox="allow-scripts"');

  const post = pages(
    { "index.html": article(`<div style="width: 720px">${html}</div>`) },
    { "content-security-policy": "script-src 'none'" },
  );
  await page.goto((await host(post)).url);
  const frame = page.frameLocator("iframe");
  for (let step = 5; step < 19; step++) {
    await expect(frame.getByText(`step ${step} of 19`)).toBeVisible();
    expect(await picture(frame).evaluate((stage) => stage.scrollHeight - stage.clientHeight)).toBe(0);
    await press(frame, "Step");
  }
});

test("an iframe with a cut-off link says so", async ({ page, site }) => {
  await page.goto(offsetlab("link", CRASH, "--base", `${site.url}embed.html`).slice(0, -12));
  await expect(page.getByText("This link is cut off")).toBeVisible();
});

for (const [width, colorScheme] of [
  [360, "dark"],
  [1440, "light"],
]) {
  test(`the header, the dialogs and the manual are accessible at ${width} px`, async ({ page, site }) => {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.goto(offsetlab("link", CRASH, "--base", site.url));
    await expect(page.getByText("You opened a link.")).toBeVisible();
    expect((await header(page).boundingBox()).height).toBeLessThan(60);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    for (const [name, content] of [
      ["Share", qrCode(page)],
      ["Embed", group(group(page, "Preview"), "topic orders")],
      ["Present", presenterBar(page)],
    ]) {
      if (width < 900 && name !== "Share") await press(page, "Menu");
      await press(page, name);
      await expect(content).toBeVisible();
      await expectAccessible(page);
      await page.keyboard.press("Escape");
    }
    await page.goto(`${site.url}docs/embedding.html`);
    await expectAccessible(page);
  });
}
