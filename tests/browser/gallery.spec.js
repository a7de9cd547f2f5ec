// The gallery, and a figure of it in a post on another origin.
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { expectAccessible } from "../support/access.js";
import { currentStop } from "../support/figures.js";
import { article, pages, test } from "../support/hosts.js";
import { group } from "../support/locators.js";
import { press } from "../support/playground.js";

test.use({ serviceWorkers: "block", permissions: ["clipboard-read", "clipboard-write"] });

for (const [language, width] of [
  ["en", 1440],
  ["ko", 390],
]) {
  test(`the gallery in ${language} has 30 figures or more, and fits ${width} px`, async ({ page }) => {
    await page.setViewportSize({ width, height: 900 });
    await page.goto(`${language}/gallery/`);
    const titles = await page.locator("figcaption").allTextContents();
    expect(new Set(titles).size).toBeGreaterThanOrEqual(30);
    expect(titles.filter((title) => /[가-힣]/.test(title) !== (language === "ko"))).toEqual([]);
    await expect(currentStop(page.getByRole("figure").first())).toHaveCount(1);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    // The figures are all of one make, and axe takes minutes over the lot.
    await page.locator(".exhibit:nth-child(n + 2)").evaluateAll((cards) => cards.map((card) => card.remove()));
    // Cards that are not laid out would seem to lie over the footer.
    await page.addStyleTag({ content: ".exhibit { content-visibility: visible }" });
    await expectAccessible(page);
  });
}

test("Copy gives a small figure that plays elsewhere, and Edit opens it in Embed", async ({ page, site, host }) => {
  await page.goto(`${site.url}en/gallery/`);
  const card = page.locator("#commit-order");
  await expect(currentStop(card)).toHaveCount(1);
  await press(card, "Step");
  await press(card, "Copy");
  await expect(card).toContainText("Copied");
  const [html, title] = [
    await page.evaluate(() => navigator.clipboard.readText()),
    await card.locator("figcaption").textContent(),
  ];
  expect(gzipSync(html).length).toBeLessThan(30_000);
  await card.getByRole("link", { name: "Edit" }).click();
  await expect(group(page, "Preview").getByRole("figure")).toHaveAccessibleName(title);

  await page.goto((await host(pages({ "index.html": article(html) }))).url);
  await press(page, "Step");
  await expect(page.getByText(/^2 \/ \d$/)).toBeVisible();
  expect(await page.getByText("Try it yourself").getAttribute("href")).toContain(`${site.url}#v1.en.`);
});
