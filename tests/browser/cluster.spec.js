// Brokers and replicas, with the mouse alone.
import { expect, test } from "@playwright/test";
import { expectAccessible } from "../support/access.js";
import { Playground } from "../support/lab.js";

const ORDERS = "topic orders";
const MAIL = "consumer mail";

async function twoReplicas(page) {
  const lab = await Playground.open(page, "Blank");
  await lab.begin("Brokers…");
  await lab.choose({ Brokers: "2" });
  await lab.add("Topic");
  await lab.add("Consumer");
  await lab.on(ORDERS, "Produce");
  return lab;
}

test("a stalled follower hides a record until it drops out of the ISR", async ({ page }) => {
  const lab = await twoReplicas(page);
  await lab.on("broker #2", "Stall");
  await lab.on(ORDERS, "Produce");
  await lab.expectShapes(ORDERS, "unreplicated", ["B"]);
  await lab.expectShapes(ORDERS, "replica", ["A", "B", "A"]);
  await lab.on(MAIL, "Poll");
  await lab.expectShapes(MAIL, "copy", ["A"]);
  await expectAccessible(page);

  await expect(lab.panel(ORDERS)).toContainText("drops out of an ISR of orders in 45 s");
  await lab.on(ORDERS, "Skip ahead");
  await lab.expectShapes(ORDERS, "high", ["high watermark 2"]);
  await lab.expectShapes(ORDERS, "unreplicated", []);
});

test("an unclean election loses an acknowledged record and reuses its offset", async ({ page }) => {
  const lab = await twoReplicas(page);
  await lab.on("broker #2", "Stop");
  await lab.on(ORDERS, "Produce");
  await lab.on(MAIL, "Poll", "Process");
  await lab.on("broker #1", "Crash", "Skip ahead");
  await lab.on("broker #2", "Start");
  await lab.on(ORDERS, "Elect uncleanly");
  await expect(lab.panel(ORDERS)).toContainText("Acknowledged, and gone from orders/0: B.");
  await lab.expectShapes(ORDERS, "astray", ["B"]);
  await expectAccessible(page);
  await lab.on(MAIL, "Poll");
  await expect(lab.sentence).toHaveText("mail finds orders/0 truncated, and goes back from 2 to 1.");
});

test("one broker stays out of sight until it is asked for, and a topic can grow", async ({ page }) => {
  const lab = await Playground.open(page, "Blank");
  await lab.add("Topic");
  await expect(lab.panel("broker #1")).toBeHidden();
  await lab.on(ORDERS, "Add partitions…");
  await lab.choose();
  await expect(lab.sentence).toHaveText("orders now has 2 partitions.");
  await lab.begin("Brokers…");
  await lab.choose({ Brokers: "1" });
  await lab.on("broker #1", "Lose disk");
  await expect(lab.panel(ORDERS)).toContainText("orders/0 is offline");
});
