import { readdirSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { Playground } from "../support/lab.js";
import { cells, mistake, notices, scenes, timeline } from "../support/locators.js";
import { expectScript, scriptOf, writeScript } from "../support/playground.js";
import { holdStill, shapes } from "../support/shapes.js";

test("acting in the past forks, and Undo brings the future back", async ({ page }) => {
  const lab = await Playground.open(page, "Commit");
  const original = await scriptOf(page);
  await lab.press("Step");
  await lab.on("consumer mail", "Crash");
  await expectScript(page, /poll mail\ncrash mail\n$/);
  await expect(notices(page)).toContainText("without the 7 later steps");

  await lab.press("Undo", notices(page));
  await expectScript(page, original);
  await expect(lab.position).toHaveText("step 5 of 12");
  await lab.press("Redo");
  await expect(lab.sentence).toHaveText("mail crashes.");
});

test("play, pause, speed and scrub", async ({ page }) => {
  await page.clock.install();
  const lab = await Playground.open(page, "Commit");
  await page.clock.pauseAt(Date.now() + 3_600_000);
  await lab.press("Play");
  await page.clock.runFor(1800);
  await expect(lab.position).toHaveText("step 6 of 12");
  await lab.press("Pause");
  await page.clock.runFor(10_000);
  await expect(lab.position).toHaveText("step 6 of 12");

  await lab.press("Speed 1×");
  await lab.press("Play");
  await page.clock.runFor(1800);
  await expect(lab.position).toHaveText("step 9 of 12");
  await timeline(page).fill("1");
  await expect(lab.sentence).toHaveText("Topic orders is created with one partition.");
  await expect(page.getByRole("button", { name: "Play" })).toBeVisible();
});

test("the menu offers every file in scenes/, and a blank one", async ({ page }) => {
  const lab = await Playground.open(page);
  await lab.press("Scenes");
  await expect(scenes(page).getByRole("button")).toHaveCount(readdirSync("scenes").length + 1);
});

test("the basic starter scenes have a sentence for every step", async ({ page }) => {
  const lab = await Playground.open(page);
  const basics = [
    "Commit",
    "Crash",
    "Retention",
    "Compaction",
    "Markers and phantom lag",
    "Queue beside log",
    "Rebalance",
  ];
  const step = page.getByRole("button", { name: "Step", exact: true });
  for (const scene of basics) {
    await lab.scene(scene);
    await expect(cells(page).first()).toBeVisible();
    await expect(step).toBeEnabled();
    while (await step.isEnabled()) {
      const before = await lab.position.textContent();
      await step.press("Enter");
      await expect(lab.position).not.toHaveText(before);
      await expect(lab.sentence).toHaveText(/ .*\.$/);
    }
  }
});

test("work survives a reload, even a script that does not run yet", async ({ page }) => {
  const lab = await Playground.open(page, "Commit");
  await lab.type("produce orders 주문", "poll mail");
  await lab.press("Back");
  await expect(lab.position).toHaveText("step 5 of 6");
  await page.reload();
  await expect(lab.position).toHaveText("step 5 of 6");
  await lab.expectShapes("topic orders", "stored", ["A", "B", "C", "주문"]);

  await writeScript(page, "topic t\nprodce t A");
  await expect(mistake(page)).toContainText("prodce");
  await page.reload();
  await expectScript(page, "topic t\nprodce t A");
});

test("a copy flies out of its cell, which stays where it is", async ({ page }) => {
  const lab = await Playground.open(page, "Commit");
  await holdStill(page, "copy");
  const cell = lab.panel("topic orders").getByRole("button", { name: "offset 0: A" });
  await cell.hover();
  await page.mouse.move(0, 0);
  const middle = (shape) =>
    shape.evaluate((element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return [x + width / 2, y + height / 2];
    });
  const home = await middle(cell);
  await lab.on("consumer mail", "Poll");
  const copy = shapes(page, "copy").filter({ hasText: "A" });
  await expect.poll(async () => Math.hypot(...(await middle(copy)).map((at, axis) => at - home[axis]))).toBeLessThan(4);
  expect(await middle(cell)).toEqual(home);

  await page.emulateMedia({ reducedMotion: "reduce" });
  await expect.poll(() => page.evaluate(() => document.getAnimations().length)).toBe(0);
  expect((await middle(copy))[1]).toBeGreaterThan(home[1] + 100);
});

test("on a phone, stepping brings the acting place into view", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 520 });
  const lab = await Playground.open(page, "Queue beside log");
  const worker = lab.panel("connection worker");
  await expect(worker).not.toBeInViewport({ ratio: 0.9 });
  await lab.press("Step");
  await lab.press("Step");
  await expect(lab.sentence).toContainText("worker gets A");
  await expect(worker).toBeInViewport({ ratio: 0.9 });
});

test("the page says so when the wasm does not arrive", async ({ page }) => {
  await page.route("**/*.wasm", (route) => route.abort());
  await page.goto("./#play");
  await expect(page.getByRole("alert")).toContainText("Offset Lab could not be loaded.");
});
