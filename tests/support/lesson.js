import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { command, named, sentence } from "./locators.js";
import { inAnyLanguage, say } from "./words.js";

export const SLUGS = JSON.parse(readFileSync("lessons/tracks.json", "utf8")).flatMap(({ lessons }) => lessons);

const words = (key) => inAnyLanguage(say(key));
export const MET = words("reader.met");

/** A lesson as its reader sees it, on a page of its own or inside another. */
export class LessonReader {
  constructor(page) {
    this.root = page.getByRole("article");
    this.stop = this.root.getByRole("region").and(page.locator('[aria-current="step"]'));
    this.way = this.stop.locator("+ *");
    this.goal = named("group", say("reader.goal"))(this.root);
    this.checks = named("list", say("reader.goal"))(this.root).getByRole("listitem");
    this.outcome = this.goal.getByRole("status");
    this.rightAnswers = this.root.getByText(words("reader.right"));
    this.wrongAnswers = this.root.getByText(words("reader.wrong"));
    this.closing = this.root.locator("> :last-child");
    // In Korean the picture inside it has the same name.
    this.figure = named("group", say("reader.figure"))(this.root).first();
    /** Only the live figure has these. */
    this.sentence = sentence(this.figure);
    this.command = command(this.figure);
  }

  /** @param {string} key of the button's name, under `reader.` */
  button(key) {
    return this.root.getByRole("button", { name: words(`reader.${key}`) });
  }

  /** Takes an option of a prediction, or the only way on. */
  async advance({ isWrong = false } = {}) {
    const next = Number(await this.stop.getAttribute("data-stop")) + 1;
    const onward = named("button", ...["reader.next", "reader.goal", "reader.finish"].map(say))(this.way);
    await onward.or(this.way.locator(isWrong ? "[data-option]:not([data-right])" : "[data-right]").first()).click();
    await expect(this.stop).toHaveAttribute("data-stop", String(next));
  }

  async reachGoal() {
    await expect(this.stop).toBeVisible();
    while (!(await this.way.and(this.goal).count())) await this.advance();
    await expect(this.command).toBeVisible();
  }

  check() {
    return this.button("check").click();
  }

  /** For each check, whether a screen reader finds it ticked. */
  async ticks() {
    const spoken = await Promise.all((await this.checks.all()).map((check) => check.ariaSnapshot()));
    return spoken.map((text) => text.includes("✓"));
  }

  /** @param {string | string[]} lines */
  async type(lines) {
    for (const line of [lines].flat()) {
      await this.command.fill(line);
      await this.command.press("Enter");
    }
  }

  /** Types the solution, since playing it is not the reader's work. */
  async solve() {
    const solution = this.goal.getByRole("group").filter({ has: this.root.page().getByText(words("reader.solution")) });
    await this.type((await solution.locator("pre").first().textContent()).split("\n"));
    await this.check();
    await expect(this.outcome).toHaveText(MET);
  }
}

/** Gathers what the page logs as an error, and each request that fails. */
export function watchErrors(page) {
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  return errors;
}
