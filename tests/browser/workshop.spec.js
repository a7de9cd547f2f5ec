// A room with no network: the one file, the offline site, and presenter mode.
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { files, offsetlab, test } from "../support/hosts.js";
import { LessonReader } from "../support/lesson.js";
import { command, panels, timeline } from "../support/locators.js";
import { CRASH, crash, download, expectLive, expectScript, isBlack, press, scan, type } from "../support/playground.js";
import { shapes } from "../support/shapes.js";

const controlled = (page) => page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");
const atStep = (page, step) => expect(timeline(page)).toHaveValue(String(step));

test("workshop.html does everything from a file, with no request", async ({ page, context, scratch }) => {
  const file = pathToFileURL(join(scratch, "workshop.html"));
  copyFileSync("dist/workshop.html", file);
  await context.setOffline(true);
  const requests = new Set();
  page.on("request", (request) => /^(data|blob):/.test(request.url()) || requests.add(request.url()));

  await page.goto(offsetlab("link", CRASH, "--base", file.href));
  await expectScript(page, crash);
  await type(page, "topic offline");
  await press(page, "Share");
  expect((await download(page, "This step as PNG")).content.subarray(1, 4).toString()).toBe("PNG");
  await press(page, "Close");
  await press(page, "Embed");
  await page.getByRole("combobox", { name: "Form" }).selectOption("element");
  await page.getByRole("combobox", { name: "Start" }).selectOption("here");
  await page.getByLabel("Site address").fill("https://example.org/lab/");
  await expect(page.getByLabel("Code to paste")).toHaveValue(/src="https:\/\/example.org\/lab\/offset-lab.js"/);
  await expect(page.getByRole("dialog").getByRole("heading", { name: "offline" })).toBeVisible();
  await press(page, "Close");
  await page.getByRole("link", { name: "Manual" }).click();
  await page.getByRole("navigation", { name: "Manual" }).getByRole("link", { name: "Workshops" }).click();
  await expect(page.getByRole("heading", { name: "Presenting" })).toBeVisible();
  await press(page, "Close");
  await press(page, "Present");
  await press(page, "QR code");
  expect(await scan(page)).toMatch(/^https:\/\/example.org\/lab\/#v1\.en\.20\./);
  // A clicker steps on from the address field, and Space steps once the code is closed.
  await page.getByLabel("Site address").press("PageUp");
  await press(page, "Close");
  await expect(timeline(page)).toHaveValue("19");
  await page.keyboard.press("Space");
  await expect(timeline(page)).toHaveValue("20");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  expect([...requests]).toEqual([file.href]);
});

test("after one visit the site works with its server gone", async ({ page, site }) => {
  await page.goto(`${site.url}#play`);
  await controlled(page);
  site.stop();
  await page.goto("about:blank");
  await page.goto(offsetlab("link", CRASH, "--base", `${site.url}?from=chat`));
  await expectScript(page, crash);
  await press(page, "Share");
  expect(`${(await download(page, "Animated SVG")).content}`).toContain("@keyframes");
  await page.goto(`${site.url}docs/workshops.html`);
  await expect(page.getByRole("heading", { name: "Workshops" })).toBeVisible();
  await page.goto(`${site.url}en/lessons/offsets/`);
  await expect(new LessonReader(page).sentence).toBeVisible();
});

test("a server that hangs, or redirects index.html, does not stop the kept site", async ({ page, host }) => {
  let hangs = false;
  const moved = { status: 301, headers: { location: "./" } };
  const site = await host((path) =>
    hangs ? new Promise(() => {}) : path.endsWith("/index.html") ? moved : files("dist")(path),
  );
  await page.goto(`${site.url}#play`);
  await controlled(page);
  hangs = true;
  await page.reload();
  await expectLive(page);
});

test("a new release shows at the next visit and then works offline", async ({ page, host }) => {
  let release = 1;
  const site = await host(async (path) => {
    const found = await files("dist")(path);
    if (!/(\/|index\.html|service-worker\.js)$/.test(path)) return found;
    const body = `${found.body}`.replace("<html", `$& data-release="${release}"`).replace(/\bid: ?"/, `$&${release}-`);
    return { ...found, body };
  });
  const keptReleases = () => page.evaluate(async () => (await caches.keys()).map((name) => name.split(" ")[2][0]));
  for (const kept of [["1"], ["1", "2"], ["2", "3"]]) {
    release = Number(kept.at(-1));
    await page.goto("about:blank");
    await page.goto(`${site.url}#play`);
    await expect(page.locator("html")).toHaveAttribute("data-release", String(release));
    await expect.poll(keptReleases).toEqual(kept);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    const isIdle = () =>
      navigator.serviceWorker.ready.then((workers) => !workers.installing && !workers.waiting && workers.active.state);
    await expect.poll(() => page.evaluate(isIdle)).toBe("activated");
  }
  site.stop();
  await page.reload();
  await expect(page.locator("html")).toHaveAttribute("data-release", "3");
  await expectLive(page);
});

test("presenter mode is full screen and large, and obeys a clicker", async ({ page, site }) => {
  const link = (step) => offsetlab("link", CRASH, "--base", site.url, `--step=${step}`);
  await page.goto(link(5));
  await expectScript(page, crash);
  const letterHeight = async () => (await shapes(page, "cell value").first().boundingBox()).height;
  const usual = await letterHeight();
  await press(page, "Present");
  await page.waitForFunction(() => document.fullscreenElement);
  await expect.poll(letterHeight).toBeGreaterThan(usual * 1.3);

  const moves = { PageDown: 6, Space: 7, ArrowRight: 8, PageUp: 7, Home: 0, End: 19, ArrowLeft: 18 };
  for (const [key, step] of Object.entries(moves)) {
    await page.keyboard.press(key);
    await atStep(page, step);
  }
  await expect(panels(page).last()).toBeInViewport({ ratio: 0.99 });
  await page.keyboard.press("b");
  await expect.poll(() => isBlack(page)).toBe(true);
  await page.keyboard.press("PageDown");
  await expect.poll(() => isBlack(page)).toBe(false);
  await page.keyboard.press("q");
  expect(await scan(page)).toBe(link(18));
  await page.keyboard.press("q");
  await page.keyboard.press("c");
  await expect(page.getByRole("button", { name: "Crash" })).toBeVisible();

  await page.keyboard.press("Escape");
  await expect(command(page)).toBeVisible();
  await page.waitForFunction(() => !document.fullscreenElement);
  await atStep(page, 18);
});
