// Markup in every kind of name stays text in the page, in a picture and in a post.
import { expect } from "@playwright/test";
import { article, pages, test } from "../support/hosts.js";
import { side, why } from "../support/locators.js";
import { download, press, writeScript } from "../support/playground.js";

const MARKUP = `<img src=x onerror=ran()>'"></text></offset-lab><script>ran()</script>]]>&lt;<!--`;
const named = (name) => `"<i>${name}${MARKUP.replace('"', '\\"')}"`;
const SCRIPT = `topic $t
consumer $c topic=$t group.id=$g auto.offset.reset=earliest
producer $p transactional.id=$x
queue $q
connection $k
database $d
service $s topic=$t database=$d effect=row auto.offset.reset=earliest
put $q $m by=$k
begin $p
produce $t $v key=$y header.$h=$w by=$p
commit $p
poll $c
commit $c
run 1s # <i>${MARKUP}
`.replace(/\$(\w)/g, (_, name) => named(name));
const MADE_BY_MARKUP = "img[src], script, i:not(:empty)";

test.beforeEach(async ({ page, site }) => {
  await page.addInitScript(() => {
    window.ran = () => document.documentElement.setAttribute("data-ran", "");
  });
  await page.goto(`${site.url}#play`);
  await writeScript(page, SCRIPT);
  await expect(why(page)).toHaveText(`<i>${MARKUP}`);
});

test.afterEach(({ page }) => expect(page.locator("[data-ran]")).toHaveCount(0));

test("in the page", async ({ page }) => {
  for (const tab of ["Events", "Ledger", "Tools", "Script"]) {
    await press(page, tab);
    await expect(side(page)).toContainText("<i>");
    await expect(page.getByRole("main").locator(MADE_BY_MARKUP)).toHaveCount(0);
  }
});

test("in a downloaded picture", async ({ page, host }) => {
  await press(page, "Share");
  const files = {};
  for (const name of ["This step as SVG", "Animated SVG"])
    files[`${name.length}.svg`] = (await download(page, name)).content;
  const { url } = await host(pages(files));
  for (const file of Object.keys(files)) {
    await page.goto(url + file);
    await expect(page.locator("text", { hasText: "<i>" }).first()).toBeAttached();
    await expect(page.locator(`${MADE_BY_MARKUP}, parsererror`)).toHaveCount(0);
  }
});

test("in both kinds of code to embed", async ({ page, host }) => {
  await press(page, "Embed");
  const code = page.getByLabel("Code to paste");
  await page.getByRole("combobox", { name: "Form" }).selectOption("element");
  await page.getByRole("combobox", { name: "Start" }).selectOption("here");
  await expect(code).toHaveValue(/<offset-lab/);
  const element = await code.inputValue();
  await page.getByRole("combobox", { name: "Form" }).selectOption("iframe");
  await expect(code).toHaveValue(/^<iframe/);
  const post = article(`<figure>${element}${await code.inputValue()}</figure><p>After</p>`);

  await page.goto((await host(pages({ "index.html": post }))).url);
  await expect.poll(() => page.locator("offset-lab").evaluate((lab) => lab.script)).toBe(SCRIPT);
  const tags = await page.evaluate(() => [...document.querySelectorAll("figure *")].map((each) => each.localName));
  expect(tags).toEqual(["script", "offset-lab", "iframe"]);
  await page.getByText("After", { exact: true }).scrollIntoViewIfNeeded();
  for (const lab of [page.locator("offset-lab"), page.frameLocator("iframe").locator("offset-lab")]) {
    await expect(why(lab)).toHaveText(`<i>${MARKUP}`);
    await expect(lab.locator(MADE_BY_MARKUP)).toHaveCount(0);
  }
});
