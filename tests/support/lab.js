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
    this.picture = find.picture(page);
    this.selection = find.group(page, "Selection");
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

  /** A place's button, from its menu if it does not stand on the place. */
  async reach(place, name) {
    const [wanted, more] = [name, "More"].map((each) => find.button(this.panel(place), each));
    await expect(async () => {
      if (!(await wanted.count())) await more.click({ timeout: 1000 });
      await expect(wanted.first()).toBeAttached({ timeout: 500 });
    }).toPass({ timeout: 20_000 });
    return wanted.first();
  }

  /** Clicks buttons of one place, in order. */
  async on(place, ...buttons) {
    for (const name of buttons) await (await this.reach(place, name)).click();
  }

  /** Gives a place all its detail. */
  open(place) {
    return this.panel(place)
      .getByRole("group", { name: /^Picture of / })
      .press("Enter");
  }

  /** Fills in the open form by clicking its offers, and submits it. */
  async choose(choices = {}) {
    for (const [field, offer] of Object.entries(choices)) await this.press(offer, find.group(this.dialog, field));
    await this.press("Do it", this.dialog);
    await expect(this.dialog).toBeHidden();
  }

  async begin(addition) {
    await this.press("+ Add", this.toolbar);
    await this.press(addition, this.toolbar);
  }

  async add(thing, choices) {
    await this.begin(`+ ${thing}`);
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
