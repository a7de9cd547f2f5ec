// One pass through the playground, the offline site, the element and the workshop file, in each other engine.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { article, files, offsetlab, pages, strictPolicy, test } from "../support/hosts.js";
import { CRASH, crash, openPlayground } from "../support/playground.js";
import { BROWSERS, startBrowser } from "./webdriver.js";

const ENTER = "\ue007";

/** Plain WebDriver reports no errors and runs nothing ahead of a page, so each page is served with this in it. */
const WATCHER = `window.errors = [];
  addEventListener("error", ({ message, target }) => errors.push(message ?? "not loaded: " + target.outerHTML), true);
  addEventListener("unhandledrejection", ({ reason }) => errors.push(String(reason)));`;
const watched = (html) => `${html}`.replace("<title>", `<script>${WATCHER}</script>$&`);

async function watchedSite(path) {
  const found = (await pages({ "watcher.js": WATCHER })(path)) || (await files("dist")(path));
  return found && /(\/|\.html)$/.test(path) ? { ...found, body: watched(found.body) } : found;
}

const smokeTest = test.extend({
  engine: ["Firefox", { option: true }],
  driver: async ({ engine }, use) => {
    const driver = await startBrowser(engine);
    await use(driver);
    await driver.quit();
  },
});

for (const engine of Object.keys(BROWSERS)) {
  smokeTest.describe(engine, () => {
    smokeTest.use({ engine });
    smokeTest.skip(engine === "WebKit" && process.platform === "darwin" && !process.env.CI, "macOS has no WebKitGTK");

    smokeTest("the picture has the boxes that it has in Chromium, magnified too", async ({ driver, page, site }) => {
      const boxes = () => {
        const stage = document.querySelector(".sheet");
        const [origin, scale] = [stage?.getBoundingClientRect(), Number(stage && getComputedStyle(stage).scale) || 1];
        const outlines = [...document.querySelectorAll(".shape:is(.box, .cell, .committed):not(.leaving) > path")];
        // A bar of no length is not drawn, and Firefox gives it no place.
        const drawn = outlines.map((outline) => outline.getBoundingClientRect()).filter(({ width }) => width > 0);
        return drawn.map(({ x, y, width, height }) => {
          return [x + width / 2 - origin.x, y + height / 2 - origin.y].map((length) => length / scale);
        });
      };
      const giveRoom = (_, [width, height]) =>
        document.querySelector(".gauge").setAttribute("style", `width: ${width}px; height: ${height}px`);
      const link = offsetlab("link", "scenes/tour.lab", "--base", site.url);
      await page.emulateMedia({ reducedMotion: "reduce" });
      await Promise.all([openPlayground(page, link), driver.goto(link)]);
      await expect.poll(() => driver.evaluate((byRole) => Boolean(byRole("textbox", "Script text")))).toBe(true);
      for (const room of [
        [900, 500],
        [1400, 800],
      ]) {
        await Promise.all([page.evaluate(`(${giveRoom})(0, [${room}])`), driver.evaluate(giveRoom, room)]);
        await expect(async () => {
          const [wanted, found] = await Promise.all([page.evaluate(boxes), driver.evaluate(boxes)]);
          expect(wanted.length).toBeGreaterThan(10);
          const [ours, theirs] = [wanted, found].map((points) => points.flat().sort((a, b) => a - b));
          expect(theirs).toEqual(ours.map((length) => expect.closeTo(length, -0.5)));
        }).toPass({ timeout: 20_000 });
      }
    });

    smokeTest(
      "the playground, the offline site, the workshop file and the element work",
      async ({ driver, host, scratch }) => {
        smokeTest.slow();
        const site = await host(watchedSite);
        // WebKit without a GPU is slow to compile the wasm and to keep the whole site.
        const seen = (task) => expect.poll(() => driver.evaluate(task), { timeout: 60_000 });

        /** An error is often why a step fails, so it is told of even then. */
        async function visit(url, steps) {
          await driver.goto("about:blank");
          await driver.goto(url);
          await steps().finally(async () => expect.soft(await driver.evaluate(() => window.errors), url).toEqual([]));
        }

        async function actAndShare() {
          const link = (byRole) => byRole("textbox", "Link")?.value;
          await seen((byRole) => byRole("textbox", "Script text")?.value).toBe(crash);
          await seen((byRole) => byRole("textbox", "Script text").getAttribute("contenteditable")).toBeTruthy();
          await driver.type("Command", `topic smoke${ENTER}`);
          await seen((byRole) => byRole("group", "This step").querySelector("p").textContent).toContain("smoke");
          await driver.press("Share");
          await seen(link).toEqual(expect.stringContaining("#v1.en.20."));
          expect(offsetlab("run", await driver.evaluate(link))).toContain("topic smoke");
        }

        const linkTo = (base) => offsetlab("link", CRASH, "--base", base);
        await visit(linkTo(site.url), async () => {
          await actAndShare();
          await seen(() => navigator.serviceWorker.controller?.state).toBe("activated");
        });

        const post = article(`<script src="${site.url}watcher.js"></script>
          <script type="module" src="${site.url}offset-lab.js"></script><offset-lab step="3">${crash}</offset-lab>`);
        const blog = await host(pages({ "index.html": post }, { "content-security-policy": strictPolicy(site.url) }));
        await visit(blog.url, () =>
          seen(() => {
            const root = document.querySelector("offset-lab").shadowRoot;
            const cells = [...(root?.querySelectorAll('[role=button][aria-label^="orders/0 offset"]') ?? [])];
            const placed = cells.sort((a, b) => b.getBoundingClientRect().x - a.getBoundingClientRect().x);
            return placed.map((cell) => `${cell.textContent} ${getComputedStyle(cell.querySelector("text")).fontSize}`);
          }).toEqual(["C 16px", "B 16px", "A 16px"]),
        );

        site.stop();
        await visit(linkTo(site.url), actAndShare);

        const workshop = join(scratch, "workshop.html");
        writeFileSync(workshop, watched(readFileSync("dist/workshop.html", "utf8")));
        await visit(linkTo(pathToFileURL(workshop).href), actAndShare);
      },
    );
  });
}
