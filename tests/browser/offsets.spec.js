import { AxeBuilder } from "@axe-core/playwright";
import { expect, test } from "@playwright/test";
import { Playground } from "../support/lab.js";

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

async function expectSound(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join(" ")}`)).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
}

test("commits are records, which compaction thins out and expiry ends", async ({ page }) => {
  const lab = await committedTwice(page);
  await expect(lab.panel(OFFSETS)).toBeHidden();
  await lab.on(ORDERS, "More", "Open __consumer_offsets");
  await lab.expectShapes(OFFSETS, ".cell", ["1orders/0", "2orders/0"]);
  await lab.panel(OFFSETS).locator(".current").click();
  await expect(lab.panel(OFFSETS)).toContainText("commitTimestamp=1767225600000");
  await page.keyboard.press("ArrowLeft");
  await expect(lab.panel(OFFSETS)).toContainText("notify commits 1 for orders/0");
  await expectSound(page);

  await lab.on(OFFSETS, "Roll segment", "Run cleaner");
  await lab.expectShapes(OFFSETS, ".cell", ["2orders/0"]);
  await lab.on(MAIL, "More", "Close");
  await lab.panel(OFFSETS).locator(".note button").click();
  await expect(lab.sentence).toContainText("The committed offset of notify for orders/0 expires.");
  await lab.expectShapes(OFFSETS, ".tombstone", ["nullorders/0"]);
  await lab.on(OFFSETS, "Hide");
  await expect(lab.panel(OFFSETS)).toBeHidden();
});

test("a reset can be tried before it is made", async ({ page }) => {
  const lab = await committedTwice(page);
  await lab.on(MAIL, "More", "Close");
  await lab.on(ORDERS, "More", "Reset a group…");
  await lab.choose({ "Or shift by": "-1", "Dry run": "true" });
  await expect(lab.sentence).toHaveText("A reset would put notify at 1 for orders/0.");
  await lab.expectShapes(ORDERS, ".committed", ["committed 2"]);
  await lab.on(ORDERS, "Reset a group…");
  await lab.choose({ "Or go back by": "1h" });
  await lab.expectShapes(ORDERS, ".committed", ["committed 0"]);
});

test("the tools follow the step, fit a phone and can be copied", async ({ page }) => {
  const lab = await committedTwice(page);
  await page.setViewportSize({ width: 390, height: 2000 });
  await lab.press("Tools");
  const output = page.locator(".tool-run pre");
  await expect(output).toContainText(/notify orders 0 +2\s+LOG-END-OFFSET LAG\s+2 +0 /);
  await lab.on(ORDERS, "Produce");
  await expect(output).toContainText(/ LAG\s+3 +1 /);
  await lab.press("Copy output");
  await expect(page.locator(".notice")).toContainText("Copied.");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(
    "\nGROUP           TOPIC           PARTITION  ",
  );

  await lab.press("--state");
  await expect(page.locator(".tool-run code")).toContainText("--describe --group notify --state");
  await expect(output).toContainText(/range .*Stable/s);
  await lab.press("dump-log");
  await expect(output).toContainText("baseOffset: 2 lastOffset: 2 count: 1 baseSequence: 2");
  await expectSound(page);
});
