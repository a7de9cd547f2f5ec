// The script's editor: colours, completion, mistakes and the history that it shares with the buttons.
import { expect, test } from "@playwright/test";
import { Playground } from "../support/lab.js";
import { editor, mistake, timeline, wordsAtFault } from "../support/locators.js";
import { expectScript, loadedEditor, writeScript } from "../support/playground.js";

const currentLine = (page) => editor(page).locator('[aria-current="step"]');

test("a verb, a key, a quotation and a comment each have a look of their own", async ({ page }) => {
  await Playground.open(page, "Blank");
  await writeScript(page, 'topic t\nproduce t "a # b" key=k # why');
  const looks = ["produce", '"a # b"', "key", "# why"].map((text) => editor(page).getByText(text, { exact: true }));
  const lookOf = (part) =>
    part.evaluate((element) => ["color", "fontWeight"].map((name) => getComputedStyle(element)[name]).join());
  expect(new Set(await Promise.all([editor(page), ...looks].map(lookOf))).size).toBe(5);
});

test("verbs, names and settings are completed, and Enter still ends a line", async ({ page }) => {
  await Playground.open(page, "Blank");
  await (await loadedEditor(page)).pressSequentially("topic 주문서\ntopic 주문\nconsume");
  for (const [offer, next] of [
    ["consumer", " c topic=주문"],
    ["topic=주문서", " group.id=g auto.off"],
    ["auto.offset.reset=", "e"],
    ["auto.offset.reset=earliest", "\nclean 주문"],
  ]) {
    await expect(page.getByRole("listbox").getByRole("option").first()).toHaveText(offer);
    await page.keyboard.press("Tab");
    await page.keyboard.type(next);
  }
  await expect(page.getByRole("listbox").getByRole("option")).toHaveText(["주문서"]);
  await page.keyboard.press("Enter");
  await expectScript(
    page,
    "topic 주문서\ntopic 주문\nconsumer c topic=주문서 group.id=g auto.offset.reset=earliest\nclean 주문\n",
  );
  await page.keyboard.press("Tab");
  await expect(editor(page)).not.toBeFocused();
});

test("a mistake is underlined at its word, also after wide letters", async ({ page }) => {
  await Playground.open(page, "Blank");
  await writeScript(page, "topic t\nproduce t 😀 kye=a");
  await expect(wordsAtFault(page)).toHaveText("kye");
  await expect(wordsAtFault(page)).toHaveAttribute("title", /Did you mean key\?/);
  await expect(mistake(page)).toContainText("Line 2, column 13");
});

test("keystrokes and clicks are undone in one order, from wherever the focus is", async ({ page }) => {
  const lab = await Playground.open(page, "Blank");
  const box = await loadedEditor(page);
  await box.pressSequentially("topic t");
  await lab.on("topic t", "Produce");
  await box.press("ControlOrMeta+End");
  await box.pressSequentially("queue Q");
  await lab.press("Back");
  await box.press("End");
  await box.pressSequentially("2");
  const history = ["topic t\nproduce t A\nqueue Q", "topic t\nproduce t A\n", "topic t", ""];
  for (const [index, script] of history.entries()) {
    await (index % 2 ? timeline(page) : box).press("ControlOrMeta+z");
    await expectScript(page, script);
  }
  await box.press("ControlOrMeta+Shift+z");
  await expectScript(page, "topic t");
  await lab.press("Redo");
  await expect(currentLine(page)).toHaveText("produce t A");
});

test("a long script is drawn only where it is looked at, and follows the step", async ({ page }) => {
  const script = `topic t\n${Array.from({ length: 2999 }, (_, n) => `wait 1 # ${n} ${"wraps ".repeat(n % 20)}`).join("\n")}`;
  await page.addInitScript(
    (work) => localStorage.setItem("offset-lab.work", work),
    JSON.stringify({ version: 1, script }),
  );
  await page.goto("./#play");
  await loadedEditor(page);
  await expect(currentLine(page)).toBeInViewport();
  await timeline(page).fill("1502");
  await expect(currentLine(page)).toContainText("# 1500");
  await expect(currentLine(page)).toBeInViewport();
  expect(await editor(page).locator("> *").count()).toBeLessThan(500);
  await expectScript(page, script);
});
