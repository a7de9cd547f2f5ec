import { expect, test } from "@playwright/test";
import { expectSound } from "../support/access.js";
import { Playground } from "../support/lab.js";
import { notices } from "../support/locators.js";

const ORDERS = "topic orders";
const MAIL = "consumer mail";
const OFFSETS = "topic __consumer_offsets";

test.use({ reducedMotion: "reduce", permissions: ["clipboard-read", "clipboard-write"] });

async function committedTwice(page) {
  const lab = await Playground.open(page, "Blank");
  await lab.add("Topic");
  await lab.add("Consumer");
  for (let round = 0; round < 2; round++) {
    await lab.on(ORDERS, "Produce");
    await lab.on(MAIL, "Poll", "Commit");
  }
  return lab;
}

test("commits are records, which compaction thins out and expiry ends", async ({ page }) => {
  const lab = await committedTwice(page);
  await expect(lab.panel(OFFSETS)).toBeHidden();
  await lab.on(ORDERS, "Open __consumer_offsets");
  await lab.expectShapes(OFFSETS, "cell", ["1orders/0", "2orders/0"]);
  await lab.panel(OFFSETS).getByRole("button", { name: "the group's committed offset" }).click();
  await expect(lab.selection).toContainText("commitTimestamp=1767225600000");
  await page.keyboard.press("ArrowLeft");
  await expect(lab.selection).toContainText("notify commits 1 for orders/0");
  await expectSound(page);

  await lab.on(OFFSETS, "Roll segment", "Run cleaner");
  await lab.expectShapes(OFFSETS, "cell", ["2orders/0"]);
  await lab.on(MAIL, "Close");
  await lab.on(OFFSETS, "Skip ahead");
  await expect(lab.sentence).toContainText("The committed offset of notify for orders/0 expires.");
  await lab.expectShapes(OFFSETS, "tombstone", ["nullorders/0"]);
  await lab.on(OFFSETS, "Hide");
  await expect(lab.panel(OFFSETS)).toBeHidden();
});

test("a reset can be tried before it is made", async ({ page }) => {
  const lab = await committedTwice(page);
  await lab.on(MAIL, "Close");
  await lab.on(ORDERS, "Reset a group…");
  await lab.choose({ "Or shift by": "-1", "Dry run": "true" });
  await expect(lab.sentence).toHaveText("A reset would put notify at 1 for orders/0.");
  await lab.expectShapes(ORDERS, "committed", ["committed 2"]);
  await lab.on(ORDERS, "Reset a group…");
  await lab.choose({ "Or go back by": "1h" });
  await lab.expectShapes(ORDERS, "committed", ["committed 0"]);
});

test("the tools follow the step, fit a phone and can be copied", async ({ page }) => {
  const lab = await committedTwice(page);
  await page.setViewportSize({ width: 390, height: 2000 });
  await lab.press("Tools");
  const output = lab.panel("Tools").getByRole("group", { name: /kafka-[\w-]+\.sh / });
  await expect(output).toContainText(/notify orders 0 +2 +2\s+LAG CONSUMER-ID\s+0 /);
  await lab.on(ORDERS, "Produce");
  await expect(output).toContainText(/ 2 +3\s+LAG CONSUMER-ID\s+1 /);
  await lab.press("Copy output");
  await expect(notices(page)).toContainText("Copied.");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(
    "\nGROUP           TOPIC           PARTITION  ",
  );

  await lab.press("--state");
  await expect(lab.panel("Tools").getByText("--describe --group notify --state")).toBeVisible();
  await expect(output).toContainText(/range .*Stable/s);
  await lab.press("dump-log");
  await expect(output).toContainText("baseOffset: 2 lastOffset: 2 count: 1 baseSequence: 2");
  await expectSound(page);
});
