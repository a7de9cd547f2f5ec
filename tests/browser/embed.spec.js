// The Embed dialog, and the code that it gives pasted into a page on another origin.
import { expect } from "@playwright/test";
import { expectAccessible } from "../support/access.js";
import { bake, DIRECTED, drawn, UNDIRECTED } from "../support/figures.js";
import { article, offsetlab, pages, test } from "../support/hosts.js";
import { group, header, picture, presenterBar, qrCode, sentence, timeline } from "../support/locators.js";
import { CRASH, crash, download, expectScript, press, writeScript } from "../support/playground.js";

const code = (page) => page.getByLabel("Code to paste");
const choose = (page, label, value) => page.getByRole("combobox", { name: label }).selectOption(value);

async function openEmbed(page, site, script) {
  await page.goto(`${site.url}#play`);
  await writeScript(page, script);
  await press(page, "Embed");
  await expect(code(page)).toHaveValue(/olb/);
}

/** Gives a direction by clicking. `choices` are the values of the other fields, by their labels. */
async function direct(page, verb, { Text, ...choices } = {}) {
  await choose(page, "I want to", verb);
  for (const [label, value] of Object.entries(choices)) await choose(page, label, value);
  if (Text !== undefined) await group(page, "Directions").getByRole("textbox").fill(Text);
  await press(group(page, "Directions"), "Add");
}

test("an author directs by clicking, and gets what the command line bakes", async ({ page, site }) => {
  await openEmbed(page, site, UNDIRECTED);
  await direct(page, "title", { Text: "Who is mailed twice?" });
  await direct(page, "effect", { Text: "Mails sent" });
  await direct(page, "start", { "At step": "5" });
  await direct(page, "caption", { Text: "The mail is out." });
  await direct(page, "callout", { Which: "cell orders/0 0", Text: "Not committed" });
  await expect(drawn(group(page, "Preview"), "Not committed")).toBeVisible();
  await press(group(page, "Preview"), "Step");
  await direct(page, "predict", { Which: "duplicated notify", Text: "Whose mail goes out again?" });
  await direct(page, "option", { Which: "none", Text: "Nobody's" });
  await direct(page, "option", { Which: "A" });
  await direct(page, "together", { "At step": "9", Which: "3" });
  await expect(code(page)).toHaveValue(bake(DIRECTED, site.url).trimEnd());

  await direct(page, "instead", { "At step": "5", Text: "comit mail" });
  await expect(group(page, "Directions").getByRole("alert")).toContainText("Did you mean commit");
  await direct(page, "instead", { Text: "commit mail" });
  await expect(drawn(group(page, "Preview"), "orders")).toHaveCount(2);
  await press(page, "Phone");
  expect((await group(page, "Preview").getByRole("figure").boundingBox()).width).toBe(358);
  await press(page, "Remove instead = commit mail");
  await page.keyboard.press("Escape");
  await expectScript(page, DIRECTED);
});

test("a slip in the dialog costs nothing, and its cause is in view", async ({ page, site }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await openEmbed(page, site, DIRECTED);
  const directions = group(page, "Directions");
  await expect(directions.getByRole("button", { name: "Undo" })).toHaveCount(0);
  await direct(page, "title");
  await expect(directions.getByRole("alert")).toContainText("Write the words");
  await expect(directions.getByRole("alert")).toBeInViewport();

  const count = await directions.getByRole("listitem").count();
  await directions.getByRole("button", { name: /^Remove title/ }).dblclick();
  await expect(directions.getByRole("listitem")).toHaveCount(count - 1);
  await press(directions, "Undo");
  await expect(directions.getByRole("button", { name: "Undo" })).toHaveCount(0);
  await press(directions, "Remove option A");
  await expect(group(page, "Preview")).toContainText("No option is right");

  await page.getByLabel("Site address").fill("myblog.com/lab");
  await expect(code(page)).toHaveValue("");
});

test("each platform gets what works there, with alt text", async ({ page, site }) => {
  await openEmbed(page, site, DIRECTED);
  await choose(page, "Where will the post live?", "velog");
  await expect(code(page)).toHaveValue(/^\[!\[Who is mailed twice\? The mail is out\..*\]\(figure\.gif\)\]\(http.*#v1/);
  const { content } = await download(page, "Download figure.gif");
  expect(content.length).toBeLessThan(2_000_000);
  const [width, frames] = await page.evaluate(async (base64) => {
    const decoder = new ImageDecoder({
      data: Uint8Array.from(atob(base64), (it) => it.charCodeAt(0)),
      type: "image/gif",
    });
    const { image } = await decoder.decode();
    return [image.displayWidth, decoder.tracks.selectedTrack.frameCount];
  }, content.toString("base64"));
  expect([width, frames > 10]).toEqual([1280, true]);

  await choose(page, "Where will the post live?", "medium");
  await choose(page, "Form", "png");
  await expect(page.getByLabel("Alt text")).toHaveValue(/mail processes A again\. The picture shows/);
  expect((await download(page, "Download figure.png")).content.toString("latin1", 1, 4)).toBe("PNG");

  await choose(page, "Where will the post live?", "notion");
  await page.goto(await page.getByRole("textbox", { name: "Address", exact: true }).inputValue());
  await expect(sentence(page)).toHaveText("The mail is out.");
});

test("the element's code reproduces the preview, whatever the script holds", async ({ page, site, host }) => {
  const script = 'topic t\n\n# </offset-lab> & <!--\nproduce t "<b>" &amp;\nproduce t C\n';
  await page.goto(`${site.url}#play`);
  await writeScript(page, script);
  await expect(page.getByRole("heading", { name: "t", exact: true })).toBeVisible();
  await timeline(page).fill("2");
  await press(page, "Embed");
  await choose(page, "Form", "element");
  await choose(page, "Start", "here");
  await choose(page, "Theme", "Dark");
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
  await choose(page, "Form", "iframe");
  await choose(page, "Start", "here");
  await expect(group(page, "Preview").getByText("step 5 of 19")).toBeVisible();
  await expect(code(page)).toHaveValue(/^<iframe/);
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
      ["Embed", group(page, "Preview").getByRole("figure")],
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
