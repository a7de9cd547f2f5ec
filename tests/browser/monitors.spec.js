import { expect, test } from "@playwright/test";
import { expectSound } from "../support/access.js";
import { Playground } from "../support/lab.js";
import { timeline } from "../support/locators.js";

const ORDERS = "topic orders";
const MAIL = "consumer mail";
const CHART = "chart Lag";
const BURROW = "monitor Burrow: notify";

test.use({ reducedMotion: "reduce" });

test("Burrow notices a consumer that has stopped, and an alert follows", async ({ page }) => {
  const lab = await Playground.open(page, "Blank");
  await lab.add("Topic", { Partitions: "2" });
  await lab.add("Consumer");
  await lab.on(MAIL, "Poll", "Commit");
  await lab.begin("+ Lag chart");
  await lab.on(CHART, "Start Burrow…");
  await lab.choose({ intervals: "3" });
  await lab.on(CHART, "Alert on status…");
  await lab.choose({ "For at least": "30s" });
  await lab.on(ORDERS, "Produce");

  await expect(lab.panel(BURROW)).toContainText("notify is ERR in 30 s");
  await lab.on(BURROW, "Skip ahead");
  await expect(lab.panel(BURROW)).toContainText("STOP: There is lag, and no commit has come");
  await lab.on(CHART, "Skip ahead");
  await expect(lab.sentence).toContainText("The alert “unhealthy” fires");
  await lab.expectShapes(CHART, "band", ["OK", "ERR", "pending"]);
  await lab
    .panel(BURROW)
    .getByRole("button", { name: /\bOK\b/ })
    .click();
  await expect(lab.panel(BURROW)).toContainText("current lag 0");
  await expectSound(page);

  await lab.on(MAIL, "Poll", "Commit");
  await expect(lab.why).toContainText("The alert “unhealthy” clears.");
  await lab.on(CHART, "Remove unhealthy");
  await lab.expectShapes(CHART, "band", ["OK", "ERR"]);
});

test("a click on the chart goes back to that time, on a phone too", async ({ page }) => {
  const lab = await Playground.open(page, "Burrow and alerts");
  await page.setViewportSize({ width: 390, height: 2000 });
  await timeline(page).press("End");
  await lab.expectShapes(CHART, "series key", ["notify 6"]);
  await expectSound(page);
  await lab.on(CHART, "Go to 30 s");
  await lab.expectShapes(CHART, "series key", ["notify 4"]);
  await expect(lab.panel(BURROW)).toContainText("OK: There is lag");
});
