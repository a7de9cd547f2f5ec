// The page starts on the first part of the wasm and of the catalogue, and fetches the rest behind it.
import { expect, test } from "@playwright/test";
import { Playground } from "../support/lab.js";

const REST = /\/(rest|en|ko)-\w+\.(wasm|txt)$/;

test.use({ serviceWorkers: "block" });

/** Holds the background download back for good, and lists what the page could not do without. */
async function holdRest(page, whenNeeded = (route) => route.continue()) {
  const needed = [];
  await page.route(REST, (route) => {
    if (route.request().resourceType() !== "xhr") return;
    needed.push(route.request().url().match(REST)[1]);
    return whenNeeded(route);
  });
  return needed;
}

for (const [locale, width] of [
  ["en", 1440],
  ["ko", 390],
]) {
  test.describe(`in ${locale} at ${width} px`, () => {
    test.use({ locale, viewport: { width, height: 900 } });

    test("the opening scene works on the first load alone", async ({ page }) => {
      const needed = await holdRest(page);
      await page.goto("./");
      const [card, sentence] = [page.locator(".panel.card").first(), page.locator(".sentence")];
      await expect(card).toBeVisible();
      for (const button of [1, 2, 3]) {
        // Each is a first click.
        await page.evaluate(() => localStorage.clear());
        await page.reload();
        const before = await sentence.textContent();
        await card.locator(".actions button").nth(button).click();
        await expect(sentence).not.toHaveText(before);
      }
      expect(needed).toEqual([]);
    });
  });
}

test("what needs the rest before it has come fetches it at once", async ({ page }) => {
  const needed = await holdRest(page);
  const lab = await Playground.open(page);
  await lab.command.fill("topic t cleanup.policy=compact");
  await lab.command.press("Enter");
  await lab.on("topic t", "Produce", "Run compaction");
  await expect(lab.why).toContainText("active segment");
  expect(needed.sort()).toEqual(["en", "rest"]);
});

test("the page says so if the rest cannot be had, and keeps the work", async ({ page }) => {
  await holdRest(page, (route) => route.abort());
  const lab = await Playground.open(page);
  await lab.on("consumer mail", "Process");
  await lab.command.fill("topic t cleanup.policy=compact");
  await expect(page.getByRole("alert")).toContainText("could not be loaded");
  expect(await page.evaluate(() => localStorage.getItem("offset-lab.work"))).toContain("process mail\\n");
});
