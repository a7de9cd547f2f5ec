// The playground before its wasm has come, and when it does not.
import { expect } from "@playwright/test";
import { expectSound } from "../support/access.js";
import { offsetlab, test } from "../support/hosts.js";
import { button, command, editor, group, header, position, sentence, timeline, toolbar } from "../support/locators.js";
import { CRASH, crash, expectLive, expectScript, press, withOwnWork } from "../support/playground.js";

test.use({ serviceWorkers: "block", reducedMotion: "reduce" });

const still = (page) => page.getByRole("main").getByRole("img");

/** Holds the wasm back until the function that this gives is called. */
async function holdWasm(page) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route(/\.wasm$/, (route) => released.then(() => route.continue()));
  return async () => {
    release();
    await expectLive(page);
  };
}

for (const [locale, width] of [
  ["en", 1440],
  ["ko", 390],
]) {
  test.describe(`in ${locale} at ${width} px`, () => {
    test.use({ locale, viewport: { width, height: 900 } });

    test("the stills say at each step what the live page says, under the same buttons", async ({ page }) => {
      const release = await holdWasm(page);
      await page.goto("./#play");
      const sentences = [];
      await expect(timeline(page)).toHaveValue("19");
      await expectSound(page);
      for (let step = 24; step >= 0; step--) {
        await timeline(page).fill(String(step));
        sentences[step] = await still(page).locator("title").textContent();
        await expect(page.getByRole("paragraph").filter({ hasText: sentences[step] })).toBeVisible();
      }
      await timeline(page).fill("19");
      const names = async () => [header(page), toolbar(page)].map((part) => part.getByRole("button").allTextContents());
      const waiting = await Promise.all(await names());
      await release();
      await expect.poll(async () => Promise.all(await names())).toEqual(waiting);
      for (const [step, text] of sentences.entries()) {
        await timeline(page).fill(String(step));
        await expect(sentence(page)).toHaveText(text);
      }
    });
  });
}

test("the live page goes on from the step that the stills had reached, with the focus", async ({ page }) => {
  const release = await holdWasm(page);
  await page.goto("./#play");
  await page.keyboard.press("ArrowRight");
  await expect(still(page)).toHaveAccessibleName("mail crashes.");
  await press(page, "Step");
  await release();
  await expect(position(page)).toHaveText("step 21 of 24");
  await expect(button(page, "Step")).toBeFocused();
});

test("a click and a command wait in sight, and are then done in their order", async ({ page }) => {
  const release = await holdWasm(page);
  await page.goto("./#play");
  await command(page).fill("topic early");
  await command(page).press("Enter");
  await press(page, "Wait…");
  await press(page, "Wait…");
  await expect(button(page, "Wait…")).toHaveAttribute("aria-busy", "true");
  await expect(page.getByText("This will be done as soon as the lab is ready.")).toBeVisible();
  await release();
  await expect(page.getByRole("dialog")).toContainText("This adds to the script:");
  await page.keyboard.press("Escape");
  await expect(group(page, "topic early")).toBeVisible();
});

test("commands wait at the step where they were entered, and only the last dialog opens", async ({ page }) => {
  const release = await holdWasm(page);
  await page.goto("./#play");
  await command(page).pressSequentially("produce orders X\nproduce orders Y\n");
  for (const name of ["Back", "Embed", "Share"]) await press(page, name);
  await release();
  await expect(page.getByRole("dialog")).toContainText("Opens at step 20 of 21.");
  await expectScript(page, /produce orders X\nproduce orders Y\n$/);
});

test("a command that waits is not done to a link that is opened meanwhile", async ({ page, site }) => {
  const release = await holdWasm(page);
  await page.goto(`${site.url}#play`);
  await command(page).pressSequentially("produce orders X\n");
  await page.goto(offsetlab("link", CRASH, "--base", site.url));
  await release();
  await press(page, "Share");
  await expectScript(page, crash);
});

test("what is half typed stays in the command box", async ({ page }) => {
  const release = await holdWasm(page);
  await page.goto("./#play");
  await command(page).pressSequentially("topic ha");
  await release();
  await page.keyboard.type("lf\n");
  await expect(group(page, "topic half")).toBeVisible();
});

test("neither saved work nor a link shows the opening scene meanwhile", async ({ page, site }) => {
  await withOwnWork(page, site.url);
  await holdWasm(page);
  for (const url of [site.url, offsetlab("link", CRASH, "--base", site.url)]) {
    await page.goto("about:blank");
    await page.goto(url);
    await expect(page.getByText("Loading…")).toBeVisible();
    await expect(still(page)).toHaveCount(0);
  }
});

for (const [problem, answer] of Object.entries({
  fails: (route) => route.abort(),
  "gives a web page": (route) => route.fulfill({ contentType: "text/html", body: "<html>" }),
})) {
  test(`a download that ${problem} leaves the stills working, and is tried until it comes`, async ({ page }) => {
    await page.route(/\.(wasm|txt)$/, answer);
    await page.goto("./#play");
    await expect(page.getByRole("alert")).toContainText("could not be loaded");
    await press(page, "Step");
    await expect(still(page)).toHaveAccessibleName("mail crashes.");
    await press(page, "Share");
    await page.unrouteAll();
    await expect(page.getByRole("dialog")).toContainText("Opens at step 20 of 24.");
    await expect(page.getByText("could not be loaded")).toHaveCount(0);
  });
}

test("a worker that cannot be had is told of in its dialog, and tried again", async ({ page }) => {
  await page.route(/worker-\w+\.wasm$/, (route) => route.abort());
  await page.goto("./#play");
  await press(page, "Find a failure");
  await expect(page.getByRole("dialog")).toContainText("could not be downloaded");
  await page.unrouteAll();
  await press(page, "Search again");
  await expect(page.getByRole("dialog")).toContainText("This design can fail.");
});

test("without CodeMirror the script is edited in a plain box", async ({ page, site }) => {
  await page.route(/editor-\w+\.js$/, (route) => route.abort());
  await page.goto(offsetlab("link", CRASH, "--base", site.url));
  await expectScript(page, crash);
  await editor(page).fill("topic plain");
  await expect(group(page, "topic plain")).toBeVisible();
  await press(page, "Undo");
  await expect(editor(page)).toHaveValue(crash);
});

test("a page that leads to the playground fetches its wasm, unless the reader saves data", async ({ page, site }) => {
  const fetches = () => site.asked.filter((path) => /playground-\w+\.wasm/.test(path)).length;
  await page.goto(`${site.url}en/lessons/`);
  await expect.poll(fetches).toBe(1);
  await page.addInitScript(() => Object.defineProperty(navigator, "connection", { value: { saveData: true } }));
  await page.goto(`${site.url}en/glossary/`, { waitUntil: "networkidle" });
  expect(fetches()).toBe(1);
});

for (const file of ["index.html", "workshop.html"]) {
  test(`${file}#play is the playground, with the user's work`, async ({ page, site }) => {
    await withOwnWork(page, `${site.url}${file}#play`);
    await page.reload();
    await expectScript(page, "topic mine\n");
    await expect(command(page)).toBeVisible();
    await expect(page.getByText("Nothing was changed")).toHaveCount(0);
  });
}
