// Every lesson, from its first step to its goal, in every language. src/lesson/tests.rs has each goal fail.
import { expect, test } from "@playwright/test";
import { expectAccessible } from "../support/access.js";
import { LessonReader, SLUGS, watchErrors } from "../support/lesson.js";
import { panels } from "../support/locators.js";

for (const [language, colorScheme, width, height] of [
  ["en", "light", 1280, 720],
  ["ko", "dark", 390, 900],
]) {
  test.describe(`in ${language}`, () => {
    test.use({ colorScheme, viewport: { width, height }, reducedMotion: "reduce", serviceWorkers: "block" });

    for (const slug of SLUGS) {
      test(slug, async ({ page }) => {
        const errors = watchErrors(page);
        await page.goto(`${language}/lessons/${slug}/`);
        const lesson = new LessonReader(page);
        await lesson.reachGoal(async () => {
          // The live figure ends on the step that the build drew.
          const drawn = await lesson.stop.locator(".olb-sentence").last().textContent();
          await expect(lesson.sentence).toHaveText(drawn);
          if (width < 900) return;
          for (const part of [lesson.sentence, ...(await panels(lesson.figure).all())])
            await expect(part).toBeInViewport({ ratio: 0.99 });
        });
        await expect(lesson.rightAnswers).not.toHaveCount(0);
        await lesson.solve();
        await expect.poll(() => lesson.ticks()).not.toContain(false);
        await expect(lesson.closing.locator("pre").first()).toBeVisible();
        await page.evaluate(() => scrollTo(0, 0));
        await expectAccessible(page);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
        expect(errors).toEqual([]);
      });
    }
  });
}
