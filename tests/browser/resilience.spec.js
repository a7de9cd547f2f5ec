// A wasm that fails, and work that is too long or too large.
import { expect, test } from "@playwright/test";
import { expectAccessible } from "../support/access.js";
import { Playground } from "../support/lab.js";
import { mistake, notices, reply, wordsAtFault } from "../support/locators.js";
import { layPanic } from "../support/panic.js";
import {
  download,
  expectScript,
  loadedEditor,
  paste,
  press,
  savedWork,
  withOwnWork,
  writeScript,
} from "../support/playground.js";

test.use({ serviceWorkers: "block" });

const alert = (page) => page.getByRole("alert");
const rescued = async (page, label = "Download my script") => String((await download(page, label)).content);

for (const [problem, answer] of Object.entries({
  missing: (route) => route.abort(),
  damaged: (route) => route.fulfill({ contentType: "application/wasm", body: "<html>" }),
})) {
  test(`a ${problem} wasm is told of, and the script can be had without the network`, async ({ page, context }) => {
    const saved = await withOwnWork(page, "./");
    await page.route("**/*.wasm", answer);
    await page.reload();
    await expect(alert(page).getByText("could not be loaded")).toBeVisible();
    await context.setOffline(true);
    expect(await rescued(page)).toBe("topic mine\n");
    expect(await savedWork(page)).toEqual(saved);
    await expectAccessible(page);
  });
}

test.describe("in Korean", () => {
  test.use({ locale: "ko" });

  test("a newcomer whose wasm is missing is told so, and offered nothing", async ({ page }) => {
    await page.route("**/*.wasm", (route) => route.abort());
    await page.goto("./#play");
    await expect(alert(page).getByText("불러오지 못했습니다")).toBeVisible();
    await expect(alert(page).getByRole("button")).toHaveCount(0);
  });
});

test("a panic is told of, with the script up to the last keystroke and a way out", async ({ page, context }) => {
  await page.addInitScript(layPanic);
  await withOwnWork(page, "./");
  await context.setOffline(true);
  await page.evaluate("isBroken = true");
  await writeScript(page, "topic mine\ntopic boom\n");
  await expect(alert(page).getByText("stopped on an internal error")).toBeVisible();
  await expect(alert(page)).toContainText(/panicked at .*\.rs:\d+.*the test broke this/s);
  expect(await rescued(page)).toBe("topic mine\ntopic boom\n");

  await context.setOffline(false);
  await press(page, "Put it aside and start again");
  await expectScript(page, "");
  expect(await savedWork(page)).toContain("topic mine\ntopic boom\n");
});

/** Counts the timers and frames that are asked for. */
function countWakeUps() {
  window.wakeUps = 0;
  for (const name of ["setTimeout", "setInterval", "requestAnimationFrame"]) {
    const original = window[name];
    window[name] = (...given) => {
      window.wakeUps++;
      return original(...given);
    };
  }
}

async function expectIdle(page) {
  const wakeUps = () => page.evaluate(() => window.wakeUps);
  await expect(async () => {
    const before = await wakeUps();
    await new Promise((resolve) => setTimeout(resolve, 1000));
    expect(await wakeUps()).toBe(before);
  }).toPass({ timeout: 20_000 });
}

/** Each look at the clock finds it a second later, so that on any machine a slice is short and the work long. */
function hurryClock() {
  let now = Date.now();
  Date.now = () => {
    now += 1000;
    return now;
  };
}

test.describe("long work", () => {
  const BUSY = "topic t\nsource w to=t\nservice s topic=t auto.offset.reset=earliest\ntraffic w every=20ms\n";
  const LONG = `${BUSY}${"run 2s\n".repeat(3000)}`;
  const bar = (page) => page.getByRole("progressbar", { name: "Running the script…" });
  const progress = (page) => bar(page).evaluate((element) => element.position);

  test.beforeEach(async ({ page }) => {
    await page.addInitScript(countWakeUps);
    await page.addInitScript(hurryClock);
  });

  test("a run shows its progress, and cancelling it changes nothing", async ({ page }) => {
    const lab = await Playground.open(page);
    await writeScript(page, BUSY);
    // The page goes on only by its timers, so holding them back holds the run.
    await page.evaluate(() => {
      const original = window.setTimeout;
      window.setTimeout = (work, delay) => original(work, delay + 300);
    });
    await lab.type("run 5m");
    await expect.poll(() => progress(page)).toBeGreaterThan(0.1);
    await lab.type("crash s");
    await expect(reply(page)).toContainText("still running");
    await lab.press("Cancel");
    await expect(notices(page)).toContainText("Nothing has changed");
    await expectScript(page, BUSY);
    await expectIdle(page);

    await lab.type("run 30s");
    await expect(bar(page)).toBeVisible();
    await expectScript(page, `${BUSY}run 30s\n`);
    await expect(bar(page)).toBeHidden();
  });

  test("an edit and a load can be cancelled, and the text stays", async ({ page }) => {
    const lab = await Playground.open(page, "Commit");
    const box = await loadedEditor(page);
    await box.press("ControlOrMeta+a");
    await paste(box, LONG);
    await expect.poll(() => progress(page)).toBeGreaterThan(0.1);
    await lab.press("Cancel");
    await expect(mistake(page)).toContainText("was cancelled here");
    await expect(lab.panel("topic orders")).toBeVisible();

    await page.reload();
    await expect.poll(() => progress(page)).toBeGreaterThan(0.1);
    await lab.press("Cancel");
    const lineAtFault = wordsAtFault(page).locator("xpath=ancestor::div[1]");
    await expect(lineAtFault).toHaveText("run 2s");
    await expect(lab.panel("service s")).toBeVisible();
    await expectScript(page, LONG);
    await expectIdle(page);
  });

  test("what passes a limit is refused, and the line stays", async ({ page }) => {
    const lab = await Playground.open(page);
    await writeScript(page, BUSY);
    await lab.type("run 12h");
    await expect(reply(page)).toContainText("Line 5, column 5: This run would take more than 200000 steps.");
    await expect(lab.command).toHaveValue("run 12h");
    await expectScript(page, BUSY);
  });
});
