// Rebalances, told with the mouse alone.
import { expect, test } from "@playwright/test";
import { expectSound } from "../support/access.js";
import { Playground } from "../support/lab.js";

test.use({ reducedMotion: "reduce" });

const GROUP = "group notify";

/** Adds a consumer with one of the settings that the form tucks away. */
async function addMember(lab, choices) {
  await lab.begin("+ Consumer");
  await lab.dialog.getByText("More settings").click();
  await lab.choose(choices);
}

test("a cooperative member keeps one partition while the other moves", async ({ page }) => {
  const lab = await Playground.open(page, "Cooperative rebalance");
  await lab.on("consumer two", "Poll");
  await expect(lab.panel(GROUP)).toContainText("PreparingRebalance");
  await expect(lab.panel(GROUP)).toContainText("The rebalance waits for one.");
  await lab.on(GROUP, "Poll one");
  await expect(lab.sentence).toHaveText("one gives up orders/1.");
  await lab.expectShapes(GROUP, "working chip", ["0"]);
  await expectSound(page);
  await lab.on(GROUP, "Poll two");
  await lab.expectShapes("consumer two", "copy", ["C", "D"]);
  await expect(lab.panel(GROUP)).toContainText("Stable");
});

test("under the consumer protocol a newcomer waits for the owner alone", async ({ page }) => {
  const lab = await Playground.open(page, "Blank");
  await lab.add("Topic", { Partitions: "2" });
  await addMember(lab, { "group.protocol": "consumer" });
  await lab.on("consumer mail", "Poll");
  await addMember(lab, { "group.protocol": "consumer" });
  await lab.on("consumer sums", "Poll");
  await expect(lab.sentence).toHaveText("sums waits for orders/1, which mail still holds.");
  await expect(lab.panel(GROUP)).toContainText("Reconciling");
  await lab.expectShapes(GROUP, "chip", ["0", "1 →", "1"]);
  await expectSound(page);
  await lab.on(GROUP, "Poll mail", "Poll sums");
  await lab.expectShapes(GROUP, "chip", ["0", "1"]);
  await expect(lab.panel(GROUP)).toContainText("No rebalance is under way.");
});

test("a static member's place is kept until its session runs out", async ({ page }) => {
  const lab = await Playground.open(page, "Static member");
  await lab.on("consumer two", "Crash", "Restart", "Poll");
  await expect(lab.why).toContainText("with no rebalance");
  await lab.on("consumer two", "Close");
  await expect(lab.panel(GROUP)).toContainText("The partitions of two are held, and nobody reads them.");
  await lab.on("consumer two", "Skip ahead");
  await expect(lab.panel(GROUP)).toContainText("The rebalance waits for one.");
});
