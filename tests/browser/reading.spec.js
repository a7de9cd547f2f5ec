// Commits in flight and librdkafka, by clicks alone.
import { expect, test } from "@playwright/test";
import { expectSound } from "../support/access.js";
import { Playground } from "../support/lab.js";
import { expectScript } from "../support/playground.js";
import { expectShapes } from "../support/shapes.js";

const ORDERS = "topic orders";
const MAIL = "consumer mail";

async function readerOfThree(page, choices) {
  const lab = await Playground.open(page, "Blank");
  await lab.add("Topic");
  await lab.add("Consumer", choices);
  await lab.on(ORDERS, "Produce", "Produce", "Produce");
  return lab;
}

test("a retry of a failed asynchronous commit moves the offset back", async ({ page }) => {
  const lab = await readerOfThree(page, { "max.poll.records": "2" });
  await lab.on(MAIL, "Poll", "Process", "Fail a commit…");
  await lab.choose();
  await lab.on(MAIL, "Commit async", "Poll", "Process", "Delay a commit…");
  await lab.choose();
  await lab.on(MAIL, "Commit async");
  await expectShapes(lab.picture, "hangs", ["… commit 3"]);
  await expectSound(page);

  await lab.on(MAIL, "Skip ahead");
  await lab.expectShapes(ORDERS, "committed", ["committed 3"]);
  await lab.on(MAIL, "Retry commit");
  await lab.expectShapes(ORDERS, "committed", ["committed 2"]);
  await expect(lab.why).toContainText("The committed offset goes back from 3 to 2");
});

test("commitSync blocks until its retry succeeds", async ({ page }) => {
  const lab = await readerOfThree(page);
  await lab.on(MAIL, "Poll", "Process", "Fail a commit…");
  await lab.choose();
  await lab.on(MAIL, "Commit");
  await expect(lab.sentence).toHaveText("mail is blocked in commitSync().");
  await expect(lab.panel(MAIL).getByRole("button", { name: "Poll", exact: true })).toBeDisabled();
  await lab.on(MAIL, "Skip ahead");
  await expectScript(page, /commit mail\nwait 100ms\n$/);
  await lab.expectShapes(ORDERS, "committed", ["committed 3"]);
});

test("librdkafka's timer commits a record that is still in hand", async ({ page }) => {
  const lab = await readerOfThree(page, { client: "librdkafka", "enable.auto.commit": "true" });
  await lab.on(MAIL, "Poll");
  await lab.expectShapes(MAIL, "copy", ["A"]);
  await lab.expectShapes(ORDERS, "in-store", ["stored 1"]);
  await expectSound(page);
  await lab.on(MAIL, "Skip ahead");
  await expect(lab.panel(MAIL)).toContainText("If it crashes now: A is lost.");
  await lab.on(MAIL, "Crash");
  await expect(lab.panel("Work done notify")).toContainText("Lost to notify: A");
});
