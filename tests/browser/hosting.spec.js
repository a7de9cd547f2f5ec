// The site on hosts that go away, redeploy or answer wrongly, and the addresses inside workshop.html.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { article, files, offsetlab, pages, test } from "../support/hosts.js";
import { LessonReader } from "../support/lesson.js";
import { picture, shareButton } from "../support/locators.js";
import { CRASH, crash, expectLive, expectScript, press } from "../support/playground.js";

const FIGURE = "<offset-lab>topic orders\nproduce orders A B C</offset-lab>";
const loader = (url) => `<script type="module" src="${url}offset-lab.js"></script>`;
const controlled = (page) => page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");
const openPost = async (page, host, html) => page.goto((await host(pages({ "index.html": article(html) }))).url);

for (const first of ["docs/hosting.html", "ko/glossary/"]) {
  test(`after a visit to ${first} the site works offline in both languages`, async ({ page, site }) => {
    await page.goto(site.url + first);
    await controlled(page);
    site.stop();
    await page.goto(offsetlab("link", CRASH, "--base", site.url));
    await expectScript(page, crash);
    await press(page, "한국어");
    await expect(shareButton(page)).toHaveText("공유");
    for (const language of ["en", "ko"]) {
      await page.goto(`${site.url}${language}/lessons/offsets/`);
      await expect(new LessonReader(page).sentence).toBeVisible();
    }
  });
}

test("a wasm that is answered once with a web page is fetched again, and the page is not kept", async ({
  page,
  host,
}) => {
  const spoilt = new Set();
  const site = await host((path) => {
    if (!path.endsWith(".wasm") || spoilt.has(path)) return files("dist")(path);
    spoilt.add(path);
    return { body: "<!doctype html>", headers: { "content-type": "text/html", "cache-control": "max-age=600" } };
  });
  await page.goto(`${site.url}#play`);
  await expectLive(page);
  await controlled(page);
  expect(spoilt.size).toBe(3);
  site.stop();
  await page.goto(`${site.url}en/lessons/offsets/`);
  await expect(new LessonReader(page).sentence).toBeVisible();
});

const LOADER = readFileSync("dist/offset-lab.js", "utf8");
const [FIGURE_JS] = LOADER.match(/figure-\w+\.js/);
const OLD_LOADER = LOADER.replace(FIGURE_JS, "figure-OLD.js");
const OLD_FIGURE = readFileSync(`dist/assets/${FIGURE_JS}`, "utf8").replace(/figure-\w+\.wasm/, "figure-old.wasm");

for (const [name, cached] of Object.entries({
  "the first release's loader": { "offset-lab.js": readFileSync("tests/releases/first-loader.txt") },
  "an earlier loader": { "offset-lab.js": OLD_LOADER },
  "an earlier loader and its script": { "offset-lab.js": OLD_LOADER, "figure-OLD.js": OLD_FIGURE },
})) {
  test(`a post with ${name} in the cache draws after a redeploy`, async ({ page, host }) => {
    const old = pages(cached, { "access-control-allow-origin": "*", "cache-control": "max-age=600" });
    let isRedeployed = false;
    const site = await host((path) => (isRedeployed ? files("dist")(path) : old(path)));
    const far = '<div style="height: 4000px"></div>';
    await openPost(page, host, `${loader(site.url)}${far}${FIGURE}<offset-lab lesson="offsets"></offset-lab>`);
    if ("figure-OLD.js" in cached)
      await page.evaluate((url) => fetch(url).then((got) => got.text()), `${site.url}assets/figure-OLD.js`);
    isRedeployed = true;
    await page.reload();
    await page.locator("offset-lab").first().scrollIntoViewIfNeeded();
    await expect(picture(page.locator("offset-lab").first())).toContainText("orders");
    await page.locator("offset-lab").last().scrollIntoViewIfNeeded();
    await expect(new LessonReader(page).sentence).toBeVisible();
  });
}

test("the Embed code of `make run` works on another port", async ({ page, host }) => {
  await page.goto("./#play");
  await expectLive(page);
  await press(page, "Embed");
  await page.getByRole("combobox", { name: "Form" }).selectOption("element");
  await expect(page.getByLabel("Code to paste")).toHaveValue(/<offset-lab/);
  await openPost(page, host, await page.getByLabel("Code to paste").inputValue());
  await expect(picture(page)).toContainText("orders");
});

test("a figure has a usable width in a parent that shrinks to fit", async ({ page, host, site }) => {
  const parents = [
    `<div style="display: flex; justify-content: center">${FIGURE}</div>`,
    `<div style="display: grid; place-items: center">${FIGURE}</div>`,
    `<table><tr><td>${FIGURE}</table>`,
  ];
  await openPost(page, host, loader(site.url) + parents.join(""));
  for (const [width, least] of [
    [1200, 700],
    [360, 320],
  ]) {
    await page.setViewportSize({ width, height: 2000 });
    await expect(picture(page)).toHaveCount(3);
    for (const drawn of await picture(page).all()) {
      await expect.poll(async () => (await drawn.boundingBox()).width).toBeGreaterThan(least);
    }
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  }
});

test.describe("in workshop.html", () => {
  const FILE = pathToFileURL(resolve("dist/workshop.html")).href;

  test("the address follows the reader", async ({ page }) => {
    await page.goto(FILE);
    await expectLive(page);
    await page.getByRole("link", { name: "Lessons" }).click();
    await page.getByRole("link", { name: /^Start:/ }).click();
    await expect(page).toHaveURL(`${FILE}#/en/lessons/queue-commit/`);
    await new LessonReader(page).advance();
    await expect(page).toHaveURL(`${FILE}#/en/lessons/queue-commit/#step-2`);
    await page.getByRole("navigation").getByRole("link", { name: "Glossary" }).click();
    await expect(page).toHaveURL(`${FILE}#/en/glossary/`);
  });

  test("a lesson's link, a reload and Back lead where they say", async ({ page }) => {
    const lesson = new LessonReader(page);
    await page.goto(`${FILE}#/lessons/offsets/#step-3`);
    await expect(lesson.stop).toContainText("Part 3 of");
    await lesson.advance();
    await page.reload();
    await expect(lesson.stop).toContainText("Part 4 of");
    await page.getByRole("navigation").getByRole("link", { name: "Glossary" }).click();
    await expect(page.getByRole("heading", { name: "Glossary" })).toBeVisible();
    await page.goBack();
    await expect(lesson.stop).toContainText("Part 4 of");
    await page.goto(`${FILE}#/ko/lessons/markers/#step-2`);
    await expect(lesson.stop).toContainText("장면 2/");
    await page.goto(`${FILE}#/no/such/page`);
    await expect(page).toHaveURL(`${FILE}#/en/lessons/`);
    await press(page, "Close");
    await expect(page).toHaveURL(FILE);
  });
});
