// The parts of a step, such as each marker of a commit, have addresses.
import { expect } from "@playwright/test";
import { article, offsetlab, pages, test } from "../support/hosts.js";
import { Playground } from "../support/lab.js";
import { position, sentence, side } from "../support/locators.js";
import { download, press, scriptOf } from "../support/playground.js";

const SCENE = "scenes/markers.lab";
const SECOND_PART = /step 8 of 13.*part 2 of 3/;

async function atSecondPart(page, site) {
  await page.goto(offsetlab("link", SCENE, "--step=7", "--base", site.url));
  await press(page, "Keep as my work");
  for (const _ of [1, 2]) await press(page, "Step");
  await expect(position(page)).toHaveText(SECOND_PART);
  return sentence(page).textContent();
}

test("a reload, a link and a picture keep the part", async ({ page, site, context }) => {
  const said = await atSecondPart(page, site);
  await page.reload();
  await expect(position(page)).toHaveText(SECOND_PART);
  await press(page, "Share");
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  expect(link).toBe(offsetlab("link", SCENE, "--step=8-2", "--base", site.url));
  for (const svg of [String((await download(page, "This step as SVG")).content), offsetlab("render", link)]) {
    expect(svg).toContain(`<title>${said}</title>`);
  }
  const other = await context.newPage();
  await other.goto(link);
  await expect(position(other)).toHaveText(SECOND_PART);
  await other.reload();
  await expect(position(other)).toHaveText(SECOND_PART);
});

test("the code from Embed opens at the part", async ({ page, site, host }) => {
  const said = await atSecondPart(page, site);
  await press(page, "Embed");
  await page.getByRole("combobox", { name: "Form" }).selectOption("element");
  await page.getByRole("combobox", { name: "Start" }).selectOption("here");
  const code = await page.getByRole("dialog").getByRole("textbox", { name: "Code" }).inputValue();
  await page.goto((await host(pages({ "index.html": article(code) }))).url);
  await expect(sentence(page)).toHaveText(said);
  expect(await page.locator("offset-lab").evaluate((figure) => figure.state)).toMatchObject({ step: 8, part: 2 });
});

test("Events lists only the markers that are written", async ({ page, site }) => {
  await atSecondPart(page, site);
  await press(page, "Events");
  const markers = side(page)
    .getByRole("listitem")
    .filter({ hasText: /marker/i });
  const written = await markers.count();
  await press(page, "Step");
  await expect.poll(() => markers.count()).toBeGreaterThan(written);
});

test("the script's next move, a comment and an expect keep the later steps", async ({ page, site }) => {
  await atSecondPart(page, site);
  const [lab, script] = [new Playground(page), await scriptOf(page)];
  await lab.on("consumer mail", "Poll");
  await expect(position(page)).toHaveText("step 9 of 13");
  await lab.type("# why", "expect end orders/1 = 2");
  await expect(position(page)).toHaveText("step 10 of 14");
  await expect.poll(async () => (await scriptOf(page)).replace(/^(# why|expect .*)\n/gm, "")).toBe(script);
});
