// Every lesson, from its first step to its goal, with wrong turns. ALL_WALKS=1 adds each language at the other width.
import { expect, test } from "@playwright/test";
import { expectAccessible } from "../support/access.js";
import { click, movesFor } from "../support/clicks.js";
import { LessonReader, MET, SLUGS, watchErrors } from "../support/lesson.js";
import { panels, toolbar } from "../support/locators.js";

const WALKS = [
  ["en", "light", 1280, 720],
  ["ko", "dark", 390, 844],
  ["en", "light", 390, 844],
  ["ko", "light", 1280, 720],
];

async function expectInView(...parts) {
  for (const part of parts) await expect(part).toBeInViewport({ ratio: 0.99 });
}

for (const [language, colorScheme, width, height] of WALKS.slice(0, process.env.ALL_WALKS ? 4 : 2)) {
  test.describe(`in ${language} at ${width} px`, () => {
    test.use({ colorScheme, viewport: { width, height }, reducedMotion: "reduce", serviceWorkers: "block" });
    const isPhone = width < 900;

    for (const slug of SLUGS) {
      test(slug, async ({ page }) => {
        const errors = watchErrors(page);
        await page.goto(`${language}/lessons/${slug}/`);
        const lesson = new LessonReader(page);
        await expect(lesson.sentence).toBeVisible();
        while (!(await lesson.way.and(lesson.goal).count())) {
          // The live figure ends on the step that the build drew.
          await expect(lesson.sentence).toHaveText(await lesson.stop.locator(".olb-sentence").last().textContent());
          await lesson.way.evaluate((way) => way.scrollIntoView({ block: "nearest" }));
          await expectInView(lesson.figure, lesson.way, ...(isPhone ? [] : await panels(lesson.figure).all()));
          await lesson.advance({ isWrong: !(await lesson.wrongAnswers.count()) });
        }
        await expect(lesson.wrongAnswers).toHaveCount(1);
        await expect(lesson.command).toBeVisible();
        await expectInView(lesson.button("check"), ...(await lesson.checks.all()));
        if (!isPhone)
          await expectInView(lesson.command, toolbar(lesson.figure), ...(await panels(lesson.figure).all()));
        await lesson.check();
        await expectInView(lesson.outcome);
        await expect(lesson.outcome).not.toHaveText(MET);

        if (language === "en") {
          for (const move of movesFor(slug)) await click(lesson.figure, move);
          await lesson.check();
          await expect(lesson.outcome).toHaveText(MET);
        } else await lesson.solve();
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
