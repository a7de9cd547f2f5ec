// Share groups, built and broken with the mouse alone.
import { expect, test } from "@playwright/test";
import { expectAccessible } from "../support/access.js";
import { Playground } from "../support/lab.js";

const ORDERS = "topic orders";
const JOBS = "share group jobs";
const ANN = "share consumer ann";
const BOB = "share consumer bob";

test.use({ reducedMotion: "reduce" });

async function groupOfTwo(page, groupChoices, memberChoices) {
  const lab = await Playground.open(page, "Blank");
  await lab.add("Topic");
  await lab.on(ORDERS, "Produce", "Produce", "Produce", "Add a share group…");
  await lab.choose(groupChoices);
  for (const _ of [ANN, BOB]) {
    await lab.on(JOBS, "Add a member…");
    await lab.choose(memberChoices);
  }
  return lab;
}

test("two members settle the records of one partition one by one", async ({ page }) => {
  const lab = await groupOfTwo(page);
  await lab.on(ANN, "Poll");
  await lab.on(BOB, "Poll");
  await lab.expectShapes(ORDERS, "share", ["ann1/5", "ann1/5", "bob1/5"]);
  await lab.on(BOB, "Reject", "Commit");
  await lab.on(ANN, "Process", "Release", "Accept");
  await lab.expectShapes(ANN, "share", ["A ↺", "B ✓"]);
  await lab.on(ANN, "Commit");
  await lab.expectShapes(ORDERS, "share", ["↺1/5", "✓1/5", "⊘1/5"]);
  await expect(lab.panel("Work done jobs")).toContainText("Lost to jobs: C");
  await expectAccessible(page);

  await lab.on(BOB, "Poll", "Process", "Accept", "Commit");
  await lab.expectShapes(ORDERS, "committed", ["start offset 3"]);
  await lab.expectShapes(ORDERS, "mark", ["×2", "✕"]);
  await lab.expectShapes(ORDERS, "stored", ["A", "B", "C"]);
});

test("a lock runs out, and a crash at the delivery limit loses the record", async ({ page }) => {
  const lab = await groupOfTwo(page, { "share.delivery.count.limit": "2" }, { "max.poll.records": "1" });
  await lab.on(ANN, "Poll");
  await expect(lab.panel(ANN)).toContainText("The oldest lock of ann runs out in 30 s.");
  await lab.on(ANN, "Skip ahead");
  await expect(lab.sentence).toContainText("ann's lock on A runs out.");
  await lab.on(BOB, "Poll");
  await lab.on(ANN, "Reject", "Commit");
  await expect(lab.sentence).toContainText("InvalidRecordStateException");
  await expect(lab.panel(BOB)).toContainText("If it crashes now: A is lost.");
  await expectAccessible(page);

  await lab.on(BOB, "Crash");
  await expect(lab.why).toContainText("A has reached the delivery limit and is archived.");
  await expect(lab.panel("Work done jobs")).toContainText("Lost to jobs: A");
});
