// The stories that the playground exists to tell, each told with the mouse alone.
import { expect, test } from "@playwright/test";
import { Playground } from "../support/lab.js";
import { notices } from "../support/locators.js";
import { expectScript } from "../support/playground.js";
import { shapes } from "../support/shapes.js";

const ORDERS = "topic orders";
const MAIL = "consumer mail";
const WORK = "Work done notify";

async function topicWithReader(page, topicChoices) {
  const lab = await Playground.open(page, "Blank");
  await lab.add("Topic", topicChoices);
  await lab.add("Consumer");
  return lab;
}

test("a commit removes nothing and leaves a second group alone", async ({ page }) => {
  const lab = await topicWithReader(page);
  await lab.add("Group");
  await lab.on(ORDERS, "Produce", "Produce", "Produce");
  await lab.on(MAIL, "Poll");
  await lab.expectShapes(MAIL, "copy", ["A", "B", "C"]);
  await lab.on(MAIL, "Process", "Commit");

  await expect(lab.sentence).toHaveText("mail commits its position: 3 for orders/0.");
  await lab.expectShapes(ORDERS, "committed", ["committed 3"]);
  await lab.expectShapes(ORDERS, "stored", ["A", "B", "C"]);
  await lab.expectShapes(ORDERS, "lag", ["lag 0", "lag unknown", "no commit yet"]);
  await lab.on("consumer sums", "Poll");
  await lab.expectShapes("consumer sums", "copy", ["A", "B", "C"]);
  await expectScript(page, /produce orders C\npoll mail\nprocess mail\ncommit mail\npoll sums\n$/);
});

test("a crash before the commit repeats, and a crash after an early commit loses", async ({ page }) => {
  const lab = await topicWithReader(page);
  await lab.on(ORDERS, "Produce");
  await lab.on(MAIL, "Poll", "Process");
  await expect(lab.panel(MAIL)).toContainText("If it crashes now: A is processed again. Nothing is lost.");
  await lab.on(MAIL, "Crash", "Restart", "Poll");
  await expect(lab.sentence).toHaveText("mail gets nothing: notify is still waiting for the crashed mail.");
  await expect(lab.panel(MAIL)).toContainText("The session of the crashed mail runs out in 45 s.");
  await lab.on(MAIL, "Skip ahead", "Poll", "Process");
  await lab.expectShapes(WORK, "effect", ["A", "A ×2"]);
  await expect(lab.panel(WORK)).toContainText("Done more than once for notify: A");

  await lab.on(ORDERS, "Produce");
  await lab.on(MAIL, "Poll", "Commit");
  await expect(lab.panel(MAIL)).toContainText("If it crashes now: B is lost.");
  await lab.on(MAIL, "Crash", "Skip ahead", "Restart", "Poll");
  await expect(lab.sentence).toHaveText("mail polls and gets nothing.");
  await expect(lab.panel(WORK)).toContainText("Lost to notify: B");
  await lab.expectShapes(ORDERS, "mark", ["×2", "✕"]);
  await lab.expectShapes(ORDERS, "stored", ["A", "B"]);

  await lab.press("Ledger");
  await expect(lab.panel("Ledger").getByRole("definition")).toHaveText(["A A", "A", "B", "none", "none", "none"]);
});

test("retention removes a segment that nobody has read", async ({ page }) => {
  const lab = await topicWithReader(page, { "retention.bytes": "200", "segment.bytes": "140" });
  await lab.on(MAIL, "Poll", "Commit");
  await lab.on(ORDERS, "Produce", "Produce", "Produce", "Produce", "Produce");
  await expect(shapes(lab.panel(ORDERS), "segment")).toHaveCount(3);
  await lab.on(ORDERS, "Run retention");

  await expect(lab.sentence).toContainText("Retention deletes offsets 0–1 of orders/0");
  await expect(shapes(lab.panel(ORDERS), "segment")).toHaveCount(2);
  await lab.expectShapes(ORDERS, "stored or hole", ["deleted", "deleted", "C", "D", "E"]);
  await lab.expectShapes(ORDERS, "lag", ["lag 5", "3 records + 2 deleted"]);
  await expect(lab.panel(WORK)).toContainText("Lost to notify: A and B");
});

test("a transaction leaves lag 1, which committing the position clears", async ({ page }) => {
  const lab = await topicWithReader(page);
  await lab.add("Producer");
  await lab.on("producer shop", "Begin", "Produce");
  await lab.expectShapes(ORDERS, "stable", ["last stable 0"]);
  await lab.on("producer shop", "Commit");
  await expect(lab.position).toContainText("part 2 of 2");

  await lab.press("Back");
  await expect(lab.sentence).toContainText("The coordinator decides to commit shop's transaction");
  await lab.expectShapes(ORDERS, "stored", ["A"]);
  await lab.press("Step");
  await expect(lab.sentence).toHaveText("A commit marker is written to orders/0 at offset 1.");
  await lab.expectShapes(ORDERS, "stored", ["A", "✓commit"]);

  await lab.on(MAIL, "Poll", "Process", "Commit processed");
  await lab.expectShapes(ORDERS, "lag", ["lag 1", "only a marker"]);
  await lab.on(MAIL, "Commit");
  await lab.expectShapes(ORDERS, "lag", ["lag 0"]);
});

test("a queue's message comes back on rollback and is gone on commit", async ({ page }) => {
  const [QUEUE, WORKER] = ["queue ORDERS", "connection worker"];
  const lab = await Playground.open(page, "Blank");
  await lab.add("Queue");
  await lab.add("Connection");
  await lab.on(QUEUE, "Put", "Put");
  await lab.on(WORKER, "Get");
  await lab.expectShapes(QUEUE, "message", ["B"]);
  await expect(lab.panel(QUEUE)).toContainText("depth 1");

  await lab.on(WORKER, "Rollback");
  await lab.expectShapes(QUEUE, "message", ["A↺1", "B"]);
  await expect(lab.panel(QUEUE)).toContainText("depth 2");

  await lab.on(WORKER, "Get", "Process", "Commit");
  await expect(lab.sentence).toHaveText("worker commits: A is gone for good.");
  await lab.expectShapes(QUEUE, "cell", ["B"]);
});

test("compaction leaves a gap, and a cell tells its story", async ({ page }) => {
  const lab = await topicWithReader(page, { "cleanup.policy": "compact", "segment.bytes": "220" });
  await lab.on(ORDERS, "Produce", "Produce", "Produce…");
  await lab.choose({ Headers: "trace=t1" });
  await lab.on(ORDERS, "Produce", "Run compaction");
  await lab.expectShapes(ORDERS, "stored or hole", ["gap", "Bk1", "Ck2", "Dk1"]);

  await lab.on(MAIL, "Poll", "Process");
  await lab.on(ORDERS, "orders/0 offset 2: C");
  const facts = ["C", "k2", "trace=t1", /^0 s/, "none", /^80 of the/, "processed once, not yet committed"];
  await expect(lab.selection.getByRole("definition")).toHaveText(facts);
});

test("settings, seeks and resets need no keyboard", async ({ page }) => {
  const lab = await topicWithReader(page);
  await lab.on(ORDERS, "Produce", "Produce", "Produce", "Settings…");
  await lab.choose({ "retention.ms": "1h" });
  await expect(lab.panel(ORDERS)).toContainText("keeps 1 h");

  await lab.on(MAIL, "Settings…");
  await lab.choose({ "max.poll.records": "1" });
  await lab.on(MAIL, "Poll", "Seek…");
  await lab.choose({ Offset: "2" });
  await lab.on(MAIL, "Poll");
  await lab.expectShapes(MAIL, "copy", ["C"]);

  await lab.on(ORDERS, "Reset a group…");
  await lab.choose({ To: "1" });
  await expect(lab.sentence).toContainText("GroupNotEmpty");
  await lab.on(MAIL, "Close");
  await lab.on(ORDERS, "Reset a group…");
  await lab.choose({ To: "1" });
  await lab.expectShapes(ORDERS, "committed", ["committed 1"]);
});

test("a button that cannot act says why", async ({ page }) => {
  const lab = await topicWithReader(page);
  await lab.panel(MAIL).getByRole("button", { name: "Process" }).click({ force: true });
  await expect(notices(page)).toContainText("It has nothing in hand.");
  await expect(lab.position).toHaveText("step 2 of 2");
});
