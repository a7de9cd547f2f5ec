import { expect, test } from "@playwright/test";
import { Playground } from "../support/lab.js";
import {
  cells,
  completions,
  mistake,
  notices,
  picture,
  reply,
  side,
  story,
  wordsAtFault,
} from "../support/locators.js";
import { expectScript, loadedEditor, scriptOf, writeScript } from "../support/playground.js";

test("the command box completes, remembers, answers and helps", async ({ page }) => {
  const lab = await Playground.open(page, "Commit");
  await lab.command.pressSequentially("pol");
  await page.keyboard.press("Tab");
  await lab.press("sums", completions(page));
  await expect(lab.command).toHaveValue("poll sums ");
  await page.keyboard.press("Enter");
  await expect(lab.sentence).toHaveText("sums polls and gets A and B.");

  await lab.type("show position sums orders/0");
  await expect(reply(page)).toContainText("position sums orders/0 = 2");
  await lab.type("help consumer");
  await expect(lab.panel("Help")).toContainText("session.timeout.ms=45s");
  await expect(lab.position).toHaveText("step 5 of 5");

  await lab.command.fill("half typed");
  for (const key of ["ArrowUp", "ArrowUp", "ArrowUp"]) await page.keyboard.press(key);
  await expect(lab.command).toHaveValue("poll sums ");
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
  await expect(lab.command).toHaveValue("half typed");
});

test("a refusal says where, why and what instead, and changes nothing", async ({ page }) => {
  const lab = await Playground.open(page, "Commit");
  const script = await scriptOf(page);
  await lab.type("produce ordrs D");
  const refusal = "Line 5, column 9: There is no topic called “ordrs”. Did you mean orders?";
  await expect(reply(page).getByText(refusal, { exact: true })).toBeVisible();
  await expect(lab.command).toHaveValue("produce ordrs D");
  await expectScript(page, script);

  await lab.begin("+ Topic");
  await lab.dialog.getByRole("textbox", { name: "Partitions" }).fill("many");
  await lab.press("Do it");
  const partitions = lab.dialog.getByRole("group", { name: "Partitions" });
  await expect(partitions.getByRole("alert")).toHaveText("“many” is not a whole number. Use digits only.");
  await expect(partitions.getByRole("textbox")).toBeFocused();
  await expect(partitions.getByRole("textbox")).toHaveAttribute("aria-invalid", "true");
  await page.keyboard.press("Escape");
  await expect(lab.dialog).toBeHidden();
  await expectScript(page, script);
});

test("the script is edited in place, and the picture follows the caret", async ({ page }) => {
  const lab = await Playground.open(page, "Blank");
  const box = await loadedEditor(page);
  await box.pressSequentially("topic orders\nproduce orders A\nclean orders");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("End");
  await expect(lab.position).toHaveText("step 2 of 3");
  await page.keyboard.type(' "B');
  await expect(mistake(page)).toContainText("Line 2, column 18: This quote is never closed.");
  await expect(wordsAtFault(page)).toHaveText('"B');
  await lab.on("topic orders", "Produce");
  await expect(notices(page)).toContainText("The script has to run before you can act.");

  await box.focus();
  await page.keyboard.type(' C"');
  await lab.expectShapes("topic orders", "stored", ["A", "B C"]);
  await expectScript(page, 'topic orders\nproduce orders A "B C"\nclean orders');
});

test("keys that an IME is composing with neither submit nor complete", async ({ page, context }) => {
  const lab = await Playground.open(page, "Blank");
  const devtools = await context.newCDPSession(page);
  const compose = async (...stages) => {
    for (const text of stages) {
      await devtools.send("Input.imeSetComposition", { text, selectionStart: 1, selectionEnd: 1 });
    }
  };
  const commit = (text) => devtools.send("Input.insertText", { text });
  const pressInIme = async (...keys) => {
    for (const key of keys) {
      for (const type of ["rawKeyDown", "keyUp"]) {
        await devtools.send("Input.dispatchKeyEvent", { type, key, code: key, windowsVirtualKeyCode: 229 });
      }
    }
  };
  /** Leaves the last syllable of 주문 open. A box that is rewritten meanwhile would keep the stages apart. */
  const beginOrders = async () => {
    await compose("ㅈ", "주", "줌");
    await commit("주");
    await compose("무", "문");
  };

  const refusals = reply(page).or(mistake(page)).filter({ hasText: /\S/ });

  await lab.type("topic 주문서");
  await lab.command.fill("clean ");
  await beginOrders();
  await pressInIme("Tab", "ArrowUp", "ArrowDown", "Enter");
  await expect(lab.command).toHaveValue("clean 주문");
  await expect(refusals).toHaveCount(0);
  await commit("문");
  // In Safari's order, the key comes after the end of the composition.
  await pressInIme("Enter");
  await expect(refusals).toHaveCount(0);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expectScript(page, "topic 주문서\nclean 주문서\n");

  await lab.begin("+ Topic");
  await lab.dialog.getByRole("textbox", { name: "Name" }).fill("");
  await beginOrders();
  await pressInIme("Enter");
  await commit("문");
  await expect(lab.dialog.getByRole("paragraph").filter({ hasText: "This adds to the script:" })).toContainText(
    "topic 주문",
  );
  await page.keyboard.press("Enter");
  await expect(lab.panel("topic 주문")).toBeVisible();

  await writeScript(page, "topic ");
  await beginOrders();
  await commit("문");
  await page.keyboard.insertText(`\nproduce ${"주문".normalize("NFD")} A`);
  await lab.expectShapes("topic 주문", "stored", ["A"]);
});

test("a form can put a setting back to its default", async ({ page }) => {
  const lab = await Playground.open(page, "Blank");
  await lab.type("topic t", "consumer c topic=t group.id=g max.poll.records=1");
  await lab.on("consumer c", "Settings…");
  await lab.choose({ "max.poll.records": "null" });
  await expectScript(page, /restart c max.poll.records=null\n$/);
});

test("markup stays text everywhere", async ({ page }) => {
  const markup = "<img src=x><b>{1}</b>";
  const lab = await Playground.open(page, "Blank");
  await lab.type(`topic "${markup}"`, `consumer "${markup}" topic="${markup}" group.id="${markup}"`);
  await lab.type(`produce "${markup}" "${markup}" key="${markup}" header.h="${markup}" # ${markup}`);
  await cells(page).click();
  await expect(picture(page).getByRole("heading", { level: 2 })).toHaveText([markup, markup, markup]);
  await expect(picture(page).getByRole("definition").first()).toHaveText(markup);
  await expect(lab.why).toHaveText(markup);
  await lab.type(`poll <b>`);
  await expect(reply(page)).toContainText("“<b>”");
  for (const tab of ["Events", "Ledger", "Script"]) {
    await lab.press(tab);
    await expect(side(page)).toContainText(markup);
    await expect(page.getByRole("main").locator("img[src], b")).toHaveCount(0);
  }
});

test("a setting that the model ignores gets a warning", async ({ page }) => {
  const lab = await Playground.open(page, "Blank");
  await lab.type("topic t compression.type=lz4");
  await expect(story(page).getByRole("paragraph").last()).toHaveText(
    "compression.type is a real setting, but the model does not act on it.",
  );
});
