import { expect } from "@playwright/test";
import * as find from "./locators.js";
import { openPlayground, press } from "./playground.js";
import { expectShapes } from "./shapes.js";

/** The playground as someone with a mouse sees it. */
export class Playground {
  constructor(page) {
    this.page = page;
    this.sentence = find.sentence(page);
    this.why = find.why(page);
    this.position = find.position(page);
    this.toolbar = find.toolbar(page);
    this.command = find.command(page);
    this.dialog = page.getByRole("dialog");
  }

  static async open(page, scene) {
    const lab = new Playground(page);
    await openPlayground(page);
    await expect(lab.panel("topic orders")).toBeVisible();
    if (scene) await lab.scene(scene);
    return lab;
  }

  async scene(name) {
    await this.press("Scenes");
    await find
      .scenes(this.page)
      .getByRole("button", { name: new RegExp(`^${name}`) })
      .click();
  }

  panel(name) {
    return find.group(this.page, name);
  }

  press(name, within = this.page) {
    return press(within, name);
  }

  /** Clicks buttons of one panel, in order. */
  async on(panel, ...buttons) {
    for (const name of buttons) await this.press(name, this.panel(panel));
  }

  /** Fills in the open form by clicking its offers, and submits it. */
  async choose(choices = {}) {
    for (const [field, offer] of Object.entries(choices)) await this.press(offer, find.group(this.dialog, field));
    await this.press("Do it", this.dialog);
    await expect(this.dialog).toBeHidden();
  }

  async add(thing, choices) {
    if (!(await find.button(this.toolbar, `+ ${thing}`).count())) await this.press("More", this.toolbar);
    await this.press(`+ ${thing}`, this.toolbar);
    await this.choose(choices);
  }

  expectShapes(panel, kind, texts) {
    return expectShapes(this.panel(panel), kind, texts);
  }

  async type(...lines) {
    for (const line of lines) {
      await this.command.fill(line);
      await this.command.press("Enter");
    }
  }
}
