// What the picture promises, as a browser really lays it out.
import { readdirSync, readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { article, offsetlab, pages, test } from "../support/hosts.js";
import { Playground } from "../support/lab.js";
import { button, cells, editor, panels, picture, sentence, story } from "../support/locators.js";
import { download, loadedEditor, openPlayground } from "../support/playground.js";
import { expectShapes, flawsOfText } from "../support/shapes.js";

test.use({ reducedMotion: "reduce", serviceWorkers: "block" });

const scriptsIn = (folder) => readdirSync(folder).map((name) => [name, readFileSync(`${folder}/${name}`, "utf8")]);

for (const language of ["en", "ko"]) {
  test(`every step of a figure is low and legible at 680 px, in ${language}`, async ({ page, host, site }) => {
    test.slow();
    const post = `<script type="module" src="${site.url}offset-lab.js"></script>
      <offset-lab lang="${language}" style="width: 680px">topic t</offset-lab>`;
    await page.goto((await host(pages({ "index.html": article(post) }))).url);
    const [figure, heights] = [page.locator("offset-lab"), []];
    for (const [name, script] of ["tests/figures", process.env.MORE_FIGURES ?? []].flat().flatMap(scriptsIn)) {
      const steps = await figure.evaluate((lab, script) => lab.load(script).then(() => lab.state.steps), script);
      for (let step = 1; step <= steps; step++) {
        await figure.evaluate((lab, step) => lab.go(step), step);
        expect.soft(await picture(figure).first().evaluate(flawsOfText), `${name}, step ${step}`).toEqual([]);
        heights.push((await figure.boundingBox()).height);
        expect.soft(heights.at(-1), `${name}, step ${step}`).toBeLessThanOrEqual(640);
      }
    }
    heights.sort((a, b) => a - b);
    const median = heights[heights.length >> 1];
    test.info().annotations.push({ type: "heights", description: `median ${median}, most ${heights.at(-1)}` });
    expect(median).toBeLessThan(480);
  });
}

test("every step of every starter scene is in view at 1280 × 720", async ({ page, site }) => {
  test.slow();
  await page.setViewportSize({ width: 1280, height: 720 });
  for (const [name] of scriptsIn("scenes")) {
    await openPlayground(page, offsetlab("link", `scenes/${name}`, "--base", site.url, "--step=1"));
    const forward = button(page, "Step");
    do {
      const floor = (await story(page).boundingBox()).y;
      const bottoms = await panels(page).evaluateAll((all) => all.map((it) => it.getBoundingClientRect().bottom));
      expect.soft(Math.max(...bottoms), `${name}: ${await sentence(page).textContent()}`).toBeLessThanOrEqual(floor);
    } while (await forward.evaluate((it) => !it.matches(":disabled, [aria-disabled=true]") && !it.click()));
    await page.goto("about:blank");
  }
});

test("on a phone the log and the second consumer share the screen, and no tap moves them", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  const lab = await Playground.open(page, "Commit");
  const places = ["topic orders", "consumer sums"].map((name) => lab.panel(name));
  const boxes = () => Promise.all(places.map((place) => place.boundingBox()));
  await lab.on("consumer sums", "Poll");
  const before = await boxes();
  for (const name of ["Process", "Commit", "Crash"]) {
    await lab.on("consumer sums", name);
    expect(await boxes(), name).toEqual(before);
  }
  expect(before[0].y).toBeGreaterThanOrEqual(0);
  expect(before[1].y + before[1].height).toBeLessThanOrEqual((await story(page).boundingBox()).y);
});

test("the set-up is folded, and a click on a record marks the line that made it", async ({ page }) => {
  const lab = await Playground.open(page);
  const script = await loadedEditor(page);
  await expect(script).toContainText(/Set-up, \d+ lines/);
  await expect(script).not.toContainText("topic orders");
  await script.getByText(/Set-up/).click();
  await expect(script).toContainText("topic orders");
  await lab.type("produce orders Z");
  await cells(page).filter({ hasText: "Z" }).click();
  await expect(editor(page).locator(".made")).toHaveText(["produce orders Z"]);
});

test("Sequence shows the same steps as arrows, and goes back", async ({ page, site }) => {
  await openPlayground(page, offsetlab("link", "tests/figures/retried-commit.lab", "--base", site.url));
  await button(page, "Sequence").click();
  await expectShapes(picture(page), "of-commits", ["✕ commit 2", "commit 4", "retry: commit 2"]);
  await expect(cells(page)).toHaveCount(0);
  await button(page, "Sequence").click();
  await expect(cells(page).first()).toBeVisible();
});

test("an export shows the log that has been opened", async ({ page }) => {
  const lab = await Playground.open(page, "Search index");
  await lab.open("topic index-deletes");
  await expect(cells(lab.panel("topic index-deletes")).first()).toBeVisible();
  await lab.press("Share");
  const opened = `${(await download(page, "This step as SVG")).content}`;
  const closed = offsetlab("render", "scenes/search-index.lab");
  const count = (svg) => svg.match(/class="shape cell/g)?.length ?? 0;
  expect(count(opened)).toBeGreaterThan(count(closed));
});
