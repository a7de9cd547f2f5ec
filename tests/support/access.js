import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";

async function expectNoViolation(axe) {
  const { violations } = await axe.analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join(" ")}`)).toEqual([]);
}

/** WCAG 2.2 AA, as far as axe can tell. */
export const expectAccessible = (page) =>
  expectNoViolation(new AxeBuilder({ page }).withTags(["wcag2a", "wcag2aa", "wcag21aa", "wcag22aa"]));

/** Axe's best practices as well, and no sideways scroll. */
export async function expectSound(page) {
  await expectNoViolation(new AxeBuilder({ page }).options({ rules: { "target-size": { enabled: true } } }));
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
}
