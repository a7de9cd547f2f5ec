// The producer's buffer, a lost acknowledgement and a resend, by clicks alone.
import { expect, test } from "@playwright/test";
import { expectSound } from "../support/access.js";
import { Playground } from "../support/lab.js";

const ORDERS = "topic orders";
const SHOP = "producer shop";

test.use({ reducedMotion: "reduce" });

async function topicWithProducer(page, choices) {
  const lab = await Playground.open(page, "Blank");
  await lab.add("Topic");
  await lab.add("Producer", choices);
  return lab;
}

test("a crash loses the buffer, and a resend brings it back", async ({ page }) => {
  const lab = await topicWithProducer(page, { "transactional.id": "tx-1" });
  await lab.on(SHOP, "Send", "Send", "Flush", "Send");
  await lab.expectShapes(ORDERS, "stored", ["A", "B"]);
  await lab.expectShapes(SHOP, "copy", ["C"]);
  await lab.expectShapes(SHOP, "answer", ["A ✓", "B ✓"]);
  await expect(lab.panel(SHOP)).toContainText("If it crashes now: C is lost.");
  await lab.on(SHOP, "Crash");
  await expect(lab.panel(SHOP)).toContainText("Sent and never stored: C");
  await lab.on(SHOP, "Restart", "Resend");
  await lab.expectShapes(ORDERS, "stored", ["A", "B", "C"]);
});

test("idempotence catches a retry, and not a resend", async ({ page }) => {
  const lab = await topicWithProducer(page, { "transactional.id": "tx-1" });
  await lab.on(SHOP, "Lose an ack", "Produce");
  await lab.expectShapes(SHOP, "unanswered", ["A"]);
  await lab.on(SHOP, "Skip ahead", "Skip ahead");
  await expect(lab.sentence).toContainText("recognises the retry of A");
  await lab.on(SHOP, "Lose an ack", "Produce", "Resend");
  await lab.expectShapes(ORDERS, "stored", ["A", "B", "B"]);
  await lab.expectShapes(ORDERS, "twice", ["1/2", "2/2"]);
  await expectSound(page);
});

test("without idempotence the retry is written again", async ({ page }) => {
  const lab = await topicWithProducer(page, { "transactional.id": "tx-1", "enable.idempotence": "false" });
  await lab.on(SHOP, "Lose an ack", "Produce", "Skip ahead", "Skip ahead");
  await lab.expectShapes(ORDERS, "stored", ["A", "A"]);
  await expect(lab.panel(SHOP)).toContainText("Written more than once: A");
});
