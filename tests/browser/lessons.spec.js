// The lesson player: predictions, goals, progress, languages, and lessons away from their own pages.

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { expectAccessible } from "../support/access.js";
import { currentStop } from "../support/figures.js";
import { article, pages, strictPolicy, test } from "../support/hosts.js";
import { LessonReader, MET, SLUGS, watchErrors } from "../support/lesson.js";
import { cells, shareButton } from "../support/locators.js";
import { download, drop, expectLive, expectScript, press, upload } from "../support/playground.js";

const SLUG = "commit-is-next";
const PATH = `en/lessons/${SLUG}/`;
const OWN = readFileSync("docs/lessons.md", "utf8").split("````")[1].replace("markdown\n", "");
const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
const shelved = (page) => page.getByRole("listitem").getByRole("link");
const linksToLesson = (within) => within.locator(`a[href*="${SLUG}"]`);

test.use({ reducedMotion: "reduce", serviceWorkers: "block" });

async function open(page, path = PATH) {
  await page.goto(path);
  const lesson = new LessonReader(page);
  await expect(lesson.sentence).toBeVisible();
  return lesson;
}

test("a prediction comes before the reveal, and the figure does not give it away", async ({ page }) => {
  const lesson = await open(page);
  const forecast = lesson.figure.getByText("If it crashes now").filter({ visible: true });
  await expect(lesson.sentence).toBeVisible();
  await expect(forecast).toHaveCount(0);
  await expect(page.getByText("the next one to read", { exact: true })).toBeHidden();
  await expectAccessible(page);
  await page.getByRole("button", { name: "It stores 2" }).click();
  await expect(lesson.stop).toContainText("Not quite. The answer: b It stores 3");
  await expect(lesson.stop).toBeFocused();
  await expect(forecast).not.toHaveCount(0);
  await lesson.advance();
  await lesson.stop.getByText("These steps, as a script").click();
  await lesson.stop.getByRole("button", { name: "produce orders D E" }).click();
  await expect(lesson.sentence).toContainText("D and E");
  await press(page, "Open in playground");
  await expectScript(page, /produce orders D E\npoll mail\ncommit mail\n(#.*\n)*$/);
});

test("a goal takes any solution with the right outcome, and says what a wrong one gave", async ({ page }) => {
  const lesson = await open(page, `${PATH}#step-6`);
  await lesson.figure.getByRole("button", { name: "Commit", exact: true }).click();
  await lesson.check();
  await expect(lesson.outcome).toContainText("What the last poll of mail returned: wanted C D, but found none.");
  await lesson.type("seek mail orders/0 2");
  await lesson.type("commit mail");
  await lesson.check();
  await expect(lesson.outcome).toHaveText("Well done. The goal is met.");
  await lesson.type("crash mail");
  await lesson.check();
  await expect(lesson.outcome).toContainText("the check needs to do “close mail”, and cannot");
});

test("a lesson steps on stills while the wasm is away, and reads without JavaScript", async ({ page, browser }) => {
  await page.route(/\.wasm$/, (route) => route.abort());
  await page.goto(PATH);
  const lesson = new LessonReader(page);
  await expect(lesson.root.getByRole("status").last()).toContainText("could not be downloaded");
  await lesson.advance();
  await expect(currentStop(lesson.figure)).toContainText("mail commits");
  await press(lesson.figure, "Back");
  await expect(currentStop(lesson.figure)).not.toContainText("mail commits");

  const plain = await (await browser.newContext({ javaScriptEnabled: false })).newPage();
  await plain.goto(page.url());
  await expect(plain.getByRole("img")).toHaveCount(6);
  await expect(plain.getByText("A committed offset is the next one to read.")).toBeVisible();
  await expect(plain.getByRole("heading", { name: "In real code" })).toBeVisible();
});

test.describe("in a Korean browser", () => {
  test.use({ locale: "ko-KR" });

  test("only Korean is fetched, and a switch keeps the place and the work", async ({ page, site }) => {
    const lesson = await open(page, `${site.url}lessons/${SLUG}/`);
    await expect(page).toHaveURL(`${site.url}ko/lessons/${SLUG}/`);
    await lesson.reachGoal();
    await lesson.type("process mail 1");
    expect(site.asked.filter((path) => /\/en[-/]/.test(path))).toEqual([]);
    await page.getByRole("link", { name: "English" }).click();
    await expect(lesson.stop).toContainText("Part 6 of 6");
    await expect(lesson.sentence).toHaveText("mail processes C.");
    await expect(lesson.rightAnswers).toHaveCount(2);
    await page.getByRole("link", { name: "Playground" }).click();
    await expectLive(page);
    await expect(shareButton(page)).toHaveText("Share");
  });
});

test("progress is kept, exported, reset and imported", async ({ page }) => {
  const lesson = await open(page);
  await lesson.reachGoal();
  await lesson.solve();
  await page.getByRole("link", { name: "Lessons", exact: true }).click();
  const tally = (count) =>
    expect(page.getByText(`${count} of ${SLUGS.length} lessons done.`, { exact: true })).toBeVisible();
  await tally(1);
  await expect(shelved(page).and(linksToLesson(page))).toContainText("Done");
  const { content } = await download(page, "Export");
  await press(page, "Reset");
  await tally(0);
  await press(page, "Undo");
  await tally(1);
  await press(page, "Reset");
  await upload(page, "Import…", file("notes.json", '{"lessons": 1}'));
  await expect(page.getByRole("main").getByRole("status")).toContainText("notes.json is not a progress file");
  await upload(page, "Import…", file("mine.json", content));
  await tally(1);
});

test("progress in the first format still opens", async ({ page }) => {
  await page.goto("en/lessons/");
  await upload(page, "Import…", "tests/progress/version-1.json");
  await page.getByRole("link", { name: /^Continue/ }).click();
  await expect(new LessonReader(page).stop).toContainText("Not quite");
});

test("with storage blocked a lesson works and says so", async ({ page }) => {
  await page.addInitScript(() => Object.defineProperty(window, "localStorage", { get: () => null }));
  const lesson = await open(page);
  await lesson.advance();
  await expect(page.getByText("your progress will not survive")).toBeVisible();
});

test("an author's file plays in the hosted page, its markup as text and its mistakes placed", async ({ page }) => {
  const errors = watchErrors(page);
  await page.goto("en/lessons/");
  const choose = (...files) => upload(page, "Open a lesson file…", files);
  await choose(file("poll.md", OWN.replace("poll mail", "pol mail")));
  await expect(page.getByRole("alert")).toContainText("poll.md, line 25:");
  await choose(file("poll.md", OWN.replace("Three orders", "<img src=x onerror=alert(1)> Three orders")));
  const lesson = new LessonReader(page);
  await expect(lesson.stop).toContainText("<img src=x onerror=alert(1)>");
  await lesson.reachGoal();
  await lesson.type("process mail");
  await expect.poll(() => lesson.ticks()).toEqual([true, false]);
  await lesson.type("commit mail");
  await expect(lesson.outcome).toHaveText(MET);
  await page.goBack();
  await upload(page, "Open a lesson file…", [`lessons/ko/${SLUG}.md`, `lessons/${SLUG}.md`]);
  await expect(lesson.sentence).toHaveText(/[가-힣]/);
  expect(errors).toEqual([]);
});

test("a phrase lights up the thing that it names, by pointer and by keyboard", async ({ page }) => {
  await page.goto("en/lessons/");
  const pointing = OWN.replace("Three orders wait", "[The last order](<figure:cell orders/0 2>) waits");
  await upload(page, "Open a lesson file…", file("poll.md", pointing));
  const lesson = new LessonReader(page);
  await expect(lesson.sentence).toBeVisible();
  const [phrase, ring] = [lesson.stop.getByText("The last order"), lesson.figure.locator(".lit:not(.leaving)")];
  await phrase.hover();
  await expect(ring).toBeVisible();
  const [around, cell] = await Promise.all([ring, cells(lesson.figure).last()].map((part) => part.boundingBox()));
  expect(around.x + around.width / 2).toBeCloseTo(cell.x + cell.width / 2, -1);
  await page.mouse.move(0, 0);
  await expect(ring).toHaveCount(0);
  await phrase.focus();
  await expect(ring).toBeVisible();
});

test("a change of the address goes to that part", async ({ page }) => {
  const lesson = await open(page, `${PATH}#step-3`);
  await page.goto(`${PATH}#step-5`);
  await expect(lesson.stop).toContainText("Part 5 of 6");
});

test("an author sees warnings, follows their own links, finishes, and survives a broken drop", async ({ page }) => {
  const first =
    "# First\n\nSee [below](#more) and [the next](poll.md).\n\n```lab\ntopic t\n```\n\nIt has 7.\n\n```lab\nproduce t A\n```\n\n## More\n";
  await page.goto("en/lessons/");
  await upload(page, "Open a lesson file…", file("first.md", first));
  const lesson = new LessonReader(page);
  await lesson.root.getByText("Warnings for the author: 1").click();
  await expect(lesson.root.getByText("Line 9: The number 7")).toBeVisible();
  await page.getByRole("link", { name: "below" }).click();
  await expect(lesson.stop.getByRole("heading", { name: "More" })).toBeInViewport();
  await lesson.button("finish").click();
  await expect(page.getByText("That is the end of this lesson.")).toBeInViewport();
  await drop(lesson.root, { "broken.md": [...Buffer.from("no title")] });
  await expect(page.getByRole("alert")).toContainText("broken.md, line 1");
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByRole("link", { name: "the next" }).click(),
  ]);
  await chooser.setFiles(file("poll.md", OWN));
  await expect(lesson.root).toContainText("Does a poll commit?");
  await page.goBack();
  await expect(shelved(page)).toHaveCount(SLUGS.length);
});

test("a lesson is embedded under a strict policy, and stores nothing", async ({ page, site, host }) => {
  const body = `<script type="module" src="${site.url}offset-lab.js"></script><offset-lab lesson="phantom-lag"></offset-lab>`;
  const headers = { "content-security-policy": `${strictPolicy(site.url)} 'self'; img-src 'self'` };
  const post = await host(pages({ "index.html": article(body), "poll.md": OWN, "icon.svg": "<svg/>" }, headers));
  const errors = watchErrors(page);
  const lesson = await open(page, post.url);
  await lesson.advance();
  const set = (name, value) =>
    page.locator("offset-lab").evaluate((lab, [name, value]) => lab.setAttribute(name, value), [name, value]);
  await set("lang", "ko");
  await expect(lesson.root).toHaveAttribute("lang", "ko");
  await expect(lesson.stop).toHaveAttribute("data-stop", "1");
  await lesson.reachGoal();
  await lesson.solve();
  expect(await page.evaluate(() => [localStorage.length, location.hash])).toEqual([0, ""]);
  await set("lesson", "poll.md");
  await expect(lesson.root).toContainText("Does a poll commit?");
  expect(errors).toEqual([]);
  await set("lesson", "no-such");
  await expect(page.locator("offset-lab")).toContainText("“no-such” 레슨은 없습니다");
});

test("workshop.html has the lessons and the hosts' guide, with no request", async ({ page, context }) => {
  await context.setOffline(true);
  const errors = watchErrors(page);
  await page.goto(pathToFileURL(resolve("dist/workshop.html")).href);
  await expectLive(page);
  await page.getByRole("link", { name: "Lessons" }).click();
  await expect(shelved(page)).toHaveCount(SLUGS.length);
  await page.getByRole("link", { name: "ready-made courses" }).click();
  await page.getByRole("link", { name: "90-minute agenda" }).click();
  await page.getByRole("link", { name: /^Start: / }).click();
  const lesson = new LessonReader(page);
  await lesson.reachGoal();
  await lesson.solve();
  await press(page, "Open in playground");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expectScript(page, /put ORDERS A B\n(get mail ORDERS\nprocess mail\ncommit mail\n){2}/);
  expect(errors).toEqual([]);
});
