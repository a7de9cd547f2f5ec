// Meets a lesson's goal with the mouse. tests/goals/SLUG.json has the moves.
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { button, group, toolbar } from "./locators.js";

/** Each is a place (or "toolbar"), one of its buttons, and what to fill in if that opens a form. */
export const movesFor = (slug) => JSON.parse(readFileSync(`tests/goals/${slug}.json`, "utf8"));

export async function click(figure, [place, name, fields]) {
  const owner = place === "toolbar" ? toolbar(figure) : group(figure, place);
  const wanted = button(owner, name).filter({ visible: true }).first();
  await expect(owner).toBeVisible();
  if (!(await wanted.count())) await owner.locator("[popovertarget]").click();
  await wanted.click();
  if (fields) {
    const form = figure.getByRole("dialog");
    for (const [label, value] of Object.entries(fields)) {
      const field = form.getByRole("textbox", { name: label, exact: true });
      await expect(form).toBeVisible();
      if (!(await field.isVisible())) await form.locator("summary").click();
      await field.fill(value);
    }
    await form.getByRole("button").last().click();
    await expect(form).toHaveCount(0);
  }
}
