// A goal's check and a reader's progress: neither may cost the reader anything. src/lesson/tests.rs tries every goal.
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { expectAccessible } from "../support/access.js";
import { test } from "../support/hosts.js";
import { LessonReader, MET } from "../support/lesson.js";
import { timeline } from "../support/locators.js";
import { download, expectScript, press, scriptOf, upload, writeScript } from "../support/playground.js";

const PATH = "en/lessons/commit-is-next/";
const GOAL = `${PATH}#step-6`;
const file = (content) => ({ name: "progress.json", mimeType: "text/plain", buffer: Buffer.from(content) });

test.use({ reducedMotion: "reduce", serviceWorkers: "block" });

async function open(page, path = GOAL) {
  await page.goto("about:blank");
  await page.goto(path);
  const lesson = new LessonReader(page);
  await expect(lesson.sentence).toBeVisible();
  return lesson;
}

async function exported(page) {
  await page.goto("en/lessons/");
  return String((await download(page, "Export")).content);
}

async function resumeOtherAttempt(page) {
  await page.getByText("Your other attempts").click();
  await press(page, "Go on with this one");
}

test("a check fails, is watched, and passes twice from any step, with the script untouched", async ({ page }) => {
  const lesson = await open(page);
  await lesson.type("commit mail");
  const own = await scriptOf(page);
  await lesson.check();
  await press(page, "Watch the check");
  await expect(lesson.sentence).toContainText("mail polls");
  await expect(lesson.figure).toContainText("This is a copy");
  await expectAccessible(page);
  await press(page, "Back to my script");
  await expectScript(page, own);
  await lesson.solve();
  const solved = await scriptOf(page);
  await timeline(page).fill("1");
  await lesson.check();
  await expect(lesson.outcome).toHaveText(MET);
  await press(page, "Watch the check");
  await page.reload();
  await expectScript(page, solved);
});

test("a check of a script with a typo names the line, and loses none", async ({ page }) => {
  const lesson = await open(page);
  const start = await scriptOf(page);
  const typed = `${start}poll mail\nproces mail\n${"wait 1s\n".repeat(4)}`;
  await writeScript(page, typed);
  await lesson.check();
  await expect(lesson.outcome).toContainText(`Mend your script first. Line ${start.split("\n").length + 1}`);
  await expectScript(page, typed);
  await page.reload();
  await expectScript(page, typed);
});

test("on a phone, in Korean, the reasons stand beside the button", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 700 });
  const lesson = await open(page, "ko/lessons/queue-commit/#step-99");
  await lesson.check();
  await expect(lesson.outcome).toContainText("ORDERS에 남은 메시지: 목표는 없음, 실제 결과는 A B입니다.");
  for (const part of [lesson.outcome, lesson.button("check")]) await expect(part).toBeInViewport({ ratio: 0.99 });
});

test("playing the solution neither replaces the attempt nor counts as done", async ({ page }) => {
  const lesson = await open(page, "en/lessons/offsets/#step-99");
  await lesson.type("wait 7s");
  await lesson.goal.getByText("Solution", { exact: true }).click();
  await press(page, "Play it in the figure");
  await expect(lesson.sentence).toContainText("gets 75");
  await lesson.check();
  await expect(lesson.outcome).toContainText("Not yet");
  await expectScript(page, /wait 7s\n$/);
  expect(JSON.parse(await exported(page)).lessons.offsets.done).toBe(false);
});

test("starting over can be undone, and an attempt outlasts it and a reload", async ({ page }) => {
  const lesson = await open(page, PATH);
  await lesson.reachGoal();
  await lesson.type("wait 7s");
  for (const name of ["Start over", "Start over", "Undo starting over"]) await press(page, name);
  await expectScript(page, /wait 7s\n$/);
  await page.reload();
  await expect(lesson.rightAnswers).toHaveCount(2);
  for (const name of ["Start the task again", "Start over"]) {
    await expectScript(page, /wait 7s\n$/);
    await press(page, name);
    await page.reload();
    await lesson.reachGoal();
    expect(await scriptOf(page)).not.toContain("wait 7s");
    await resumeOtherAttempt(page);
  }
  await expectScript(page, /wait 7s\n$/);
});

test("two tabs in one lesson keep each other's answers and attempts", async ({ page, context }) => {
  const tab = await context.newPage();
  const [one, other] = [await open(page, PATH), await open(tab, PATH)];
  await one.reachGoal();
  await one.solve();
  const solved = await scriptOf(page);
  await other.advance();
  await page.reload();
  await expect(one.rightAnswers).toHaveCount(2);
  await expectScript(page, solved);
  await other.reachGoal();
  await other.type(["wait 7s", "wait 8s"]);
  await one.type("wait 9s");
  const { done, work, attempts } = JSON.parse(await exported(page)).lessons["commit-is-next"];
  expect([done, work, attempts]).toEqual([true, `${solved}wait 9s\n`, [await scriptOf(tab)]]);
});

test("an import keeps newer work, and offers the file's as an attempt", async ({ page }) => {
  await (await open(page)).type("wait 7s");
  const older = await exported(page);
  await (await open(page)).type("wait 8s");
  await page.goto("en/lessons/");
  await upload(page, "Import…", file(older));
  await expect(page.getByText("has been added to yours")).toBeVisible();
  await open(page);
  await expectScript(page, /wait 8s\n$/);
  await resumeOtherAttempt(page);
  await expectScript(page, /wait 7s\n$/);
});

test("stored progress of the first release opens whole, and the browser is asked to keep it", async ({ page }) => {
  const stored = readFileSync("tests/progress/version-1.json", "utf8");
  await page.addInitScript((stored) => {
    localStorage["offset-lab.progress"] ??= stored;
    navigator.storage.persist = async () => Object.assign(window, { wasAsked: true });
  }, stored);
  await open(page, PATH);
  expect(await page.evaluate("wasAsked")).toBe(true);
  expect(JSON.parse(await exported(page))).toEqual(JSON.parse(stored));
});
