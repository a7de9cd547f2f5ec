import { expect, test } from "@playwright/test";
import { expectAccessible } from "../support/access.js";
import { Playground } from "../support/lab.js";

test.use({ reducedMotion: "reduce" });

/** Presses each button, and watches its run to the end. */
async function run(lab, ...buttons) {
  for (const button of buttons) {
    await lab.press(button, lab.toolbar);
    await expect(lab.page.getByRole("button", { name: "Step", exact: true })).toBeDisabled();
  }
}

/** A new request gets as far as the broker, and its relay dies before it marks the row. */
async function killRelayAfterSend(lab) {
  await lab.on("service settle", "Request", "Next step", "Next step");
  await lab.on("service relay-1", "Next step", "Next step", "Next step");
  await expect(lab.sentence).toContainText("relay-1 sends");
  await lab.on("service relay-1", "Crash");
  await run(lab, "Run 1 min", "Run 10 s");
}

test("Settlement: the total stays right with the guard on, and is wrong with it off", async ({ page }) => {
  const lab = await Playground.open(page, "Settlement");
  const ledger = lab.panel("service ledger");
  await expect(lab.panel("service relay-1")).toContainText("a guard will stop the repeat of B");
  await lab.on("service relay-1", "Crash");
  await run(lab, "Run 1 min", "Run 10 s");
  await expect(ledger).toContainText("Total 150, expected 150.");
  await expect(ledger).toContainText("processed-events stopped B.");
  await expect(lab.panel("service loan")).toContainText("natural-key stopped B.");
  await expectAccessible(page);

  await lab.on("service ledger", "Settings…");
  await lab.choose({ "processed-events": "off" });
  await lab.on("service relay-1", "Restart");
  await killRelayAfterSend(lab);
  await expect(ledger).toContainText("Total 350, expected 250.");
  await expect(ledger).toContainText("Applied twice: C.");
  await expect(lab.panel("service deposit")).toContainText("Total 250, expected 250.");
});

test("Settlement: poison goes to the dead-letter topic, and its path shows the replay", async ({ page }) => {
  const lab = await Playground.open(page, "Settlement");
  await lab.on("service loan", "Fault…");
  await lab.choose({ Times: "always" });
  await run(lab, "Run 10 s");
  await expect(lab.panel("service loan")).toContainText("Sent to dead letters: B.");
  await lab.open("topic settlements-dlt");
  await lab.expectShapes("topic settlements-dlt", "cell", ["Bk1"]);
  await lab.on("service loan", "Mend");
  await lab.on("topic settlements-dlt", "Replay");
  await run(lab, "Run 10 s");
  await lab.open("database books-db");
  await lab.on("database books-db", "Follow B, a row of loan.rows");
  for (const text of ["event_id", "traceparent", "relay-1 sends B", "(attempt 10)", "replay sends", "loan applies B"]) {
    await expect(lab.selection).toContainText(text);
  }
  await expectAccessible(page);
});

test("Search index: lag 9 and ERR, hidden by traffic, cleared by fixTxOffsets", async ({ page }) => {
  const lab = await Playground.open(page, "Search index");
  const [burrow, deleter] = [lab.panel("monitor Burrow: deleter"), lab.panel("topic index-deletes")];
  // The drawing has a status for each partition as well.
  const status = burrow.getByText(/^(OK|WARN|ERR)$/).and(page.locator(":not(svg *)"));
  await run(lab, "Run 1 min", "Run 1 min");
  await expect(deleter).toContainText(/9 ?total lag|lag 9/);
  await expect(status).toHaveText("ERR");

  await lab.on("service cdc", "Traffic…");
  await lab.choose({ Every: "100ms" });
  await run(lab, "Run 10 s", "Run 10 s");
  await expect(status).toHaveText("OK");
  await lab.on("service cdc", "Stop traffic");
  await run(lab, "Run 1 min", "Run 1 min");
  await expect(status).toHaveText("ERR");

  await lab.on("service deleter", "Settings…");
  await lab.choose({ fixTxOffsets: "true" });
  await run(lab, "Run 10 s");
  await expect(deleter).toContainText(/0 ?total lag|lag 0/);
  await expect(status).toHaveText("OK");
  await expectAccessible(page);
});

test("a service can be added, stepped and crashed on a phone", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  const lab = await Playground.open(page);
  await lab.add("Service", { commit: "before-work" });
  await lab.on("service mailer", "Next step", "Next step");
  await expect(lab.panel("service mailer")).toContainText("will never reach mailer");
  await lab.on("service mailer", "Crash");
  await expect(lab.why).toContainText("lost to mailer");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
  await expectAccessible(page);
});
