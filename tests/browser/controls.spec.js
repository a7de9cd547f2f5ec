// Each control means one thing, and leaves the user where they can go on.
import { expect, test } from "@playwright/test";
import config from "../../playwright.config.js";
import { Playground } from "../support/lab.js";
import { button, cells, mistake, notices, playback, timeline } from "../support/locators.js";
import { expectScript, press, scriptOf, type, writeScript } from "../support/playground.js";

test.use({ serviceWorkers: "block" });
test.use({ launchOptions: { ...config.use.launchOptions, ignoreDefaultArgs: ["--hide-scrollbars"] } });

const CONSUMER = "topic t\nconsumer c topic=t group.id=g\nproduce t A\npoll c\n";
const doubleClick = (control) => control.dblclick({ delay: 60 });

for (const [panel, name, script, line] of [
  ["consumer c", "Crash", CONSUMER, "crash c"],
  ["producer p", "Commit", "topic t\nproducer p transactional.id=x\nbegin p\nproduce t A by=p\n", "commit p"],
]) {
  test(`a double click on ${name} does it once`, async ({ page }) => {
    const lab = await Playground.open(page);
    await writeScript(page, script);
    await doubleClick(button(lab.panel(panel), name));
    await type(page, "queue END");
    await expectScript(page, `${script}${line}\nqueue END\n`);
  });
}

test("a double click on Skip ahead skips once, and the focus stays in the Ledger", async ({ page }) => {
  const lab = await Playground.open(page);
  await writeScript(page, `${CONSUMER}crash c\n`);
  await lab.press("Ledger");
  await doubleClick(
    page
      .getByRole("group", { name: "Ledger" })
      .getByRole("button", { name: /^Skip ahead/ })
      .first(),
  );
  await expect.poll(() => page.evaluate(() => document.activeElement.localName)).not.toBe("body");
  await lab.press("Script");
  await expectScript(page, /crash c\nwait \w+\n$/);
});

test("a double click on a lesson's Next answers no prediction", async ({ page }) => {
  await page.goto("./en/lessons/queue-commit/");
  const answers = () => page.evaluate(() => localStorage["offset-lab.progress"]);
  await doubleClick(page.getByRole("button", { name: /^Next/ }).first());
  await expect.poll(answers).toContain('"reached":1');
  expect(await answers()).toContain('"answers":{}');
});

test("a form opens on its first field, and a menu's dialog returns the focus to the menu", async ({ page }) => {
  const lab = await Playground.open(page);
  await lab.begin("+ Consumer");
  await expect(lab.dialog.getByRole("textbox").first()).toBeFocused();
  await page.keyboard.press("Escape");
  await page.setViewportSize({ width: 390, height: 800 });
  await lab.press("Menu");
  await lab.press("Embed");
  await expect(lab.dialog).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(button(page, "Menu")).toBeFocused();
});

test("dragging a dialog's scrollbar leaves it open, and a press beside it closes it", async ({ page }) => {
  await page.setViewportSize({ width: 1300, height: 420 });
  const lab = await Playground.open(page);
  await lab.press("Share");
  const { x, y, width } = await lab.dialog.boundingBox();
  await page.mouse.move(x + width - 7, y + 60);
  await page.mouse.down();
  await page.mouse.move(x + width + 40, y + 160, { steps: 4 });
  await page.mouse.up();
  await expect.poll(() => lab.dialog.evaluate((dialog) => dialog.scrollTop)).toBeGreaterThan(0);
  await page.mouse.click(5, 200);
  await expect(lab.dialog).toBeHidden();
});

test("an iframe's code can be copied as soon as Copy can be pressed", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const lab = await Playground.open(page);
  await lab.press("Embed");
  await lab.dialog.getByRole("combobox", { name: "Form" }).selectOption("iframe");
  await press(lab.dialog, "Copy");
  await expect(button(page, "Copied")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(/^<iframe .*height="\d+"/s);
});

test("another tab's news does not hide a branch's Undo", async ({ page, context }) => {
  await Playground.open(page);
  await writeScript(page, CONSUMER);
  const other = await context.newPage();
  await other.goto("./#play");
  await type(other, "queue THEIRS");
  await timeline(page).fill("1");
  await type(page, "queue MINE");
  await press(notices(page), "Undo");
  await expectScript(page, CONSUMER);
});

test("a change of language leaves no English notice, mistake or title", async ({ page }) => {
  const lab = await Playground.open(page);
  await lab.type("queue Q");
  await expect(notices(page)).toContainText("branch");
  await writeScript(page, `${await scriptOf(page)}prodce`);
  await lab.press("한국어");
  await expect(mistake(page)).toContainText(/[가-힣]/);
  await expect(page).toHaveTitle(/[가-힣]/);
  await expect(page.getByText("branch")).toHaveCount(0);
});

test("a phone on its side shows cells above a low dock", async ({ page }) => {
  await page.setViewportSize({ width: 844, height: 390 });
  await Playground.open(page, "Commit");
  await expect(cells(page).first()).toBeInViewport({ ratio: 1 });
  await cells(page).first().click({ trial: true });
  const dock = await playback(page).evaluate((part) => part.closest(".dock").offsetHeight);
  expect(dock).toBeLessThan(390 * 0.3);
});

test("at 320 px a notice covers none of the dock's buttons", async ({ page }) => {
  await page.setViewportSize({ width: 320, height: 568 });
  const lab = await Playground.open(page);
  await lab.type("queue Q");
  const [notice, buttons] = [await notices(page).boundingBox(), await playback(page).boundingBox()];
  expect(notice.y + notice.height).toBeLessThanOrEqual(buttons.y);
});
