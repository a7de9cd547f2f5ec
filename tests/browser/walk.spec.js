// Seeded random walks over the page's controls, after which every script that was not deleted can still be reached.
// WALKS=50 takes more of them.
import { expect, test } from "@playwright/test";
import { Playground } from "../support/lab.js";
import { button, timeline } from "../support/locators.js";
import { drop, expectLive, expectScript, press, scriptOf, type, upload } from "../support/playground.js";
import {
  closeWork,
  entries,
  exported,
  fillStorage,
  freeStorage,
  openTab,
  openWork,
  scriptsIn,
  unsaved,
  workDialog,
} from "../support/work.js";

test.use({ serviceWorkers: "block", reducedMotion: "reduce" });

const [WALKS, MOVES] = [Number(process.env.WALKS ?? 4), 50];

/** Work is made by adding a line that no other script has. A script is reachable while some entry begins with it. */
class Walk {
  written = new Set();
  files = [];
  count = 0;

  constructor(context, seed, tabs) {
    Object.assign(this, { context, seed, tabs });
  }

  below(limit) {
    this.seed = (Math.imul(this.seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.seed / 2 ** 32) * limit);
  }

  pick(list) {
    return list[this.below(list.length)];
  }

  async write(tab) {
    await type(tab, `queue Q${this.count++}`);
    this.written.add(await scriptOf(tab));
  }

  /** Undo is the user's own way of taking a line back, so the script may then be had without it. */
  async undo(tab) {
    const before = await scriptOf(tab);
    if (!(await button(tab, "Undo").last().isEnabled())) return;
    await button(tab, "Undo").last().click();
    await tab.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 50))));
    const after = await scriptOf(tab);
    const isLastLine = before.startsWith(after) && /^queue Q\d+\n$/.test(before.slice(after.length));
    if (isLastLine) this.written.delete(before);
  }

  async delete(tab, isUndone) {
    const before = scriptsIn(await exported(tab));
    if (before.length === 0) return;
    const place = this.below(before.length);
    await openWork(tab);
    await entries(tab)
      .nth(place)
      .getByRole("button", { name: /^Delete/ })
      .click();
    if (isUndone) await press(workDialog(tab), "Undo");
    else for (const script of this.written) if (before[place].startsWith(script)) this.written.delete(script);
    await closeWork(tab);
  }

  /** As the warning asks, before leaving the page. */
  async makeRoom(tab) {
    await freeStorage(tab);
    if (await unsaved(tab).isVisible()) await this.write(tab);
    await expect(unsaved(tab)).toBeHidden();
  }

  moves = {
    write: (tab) => this.write(tab),
    "write twice": (tab) => this.write(tab).then(() => this.write(tab)),
    branch: async (tab) => {
      const steps = Number(await timeline(tab).getAttribute("max"));
      if (steps > 0) await timeline(tab).fill(String(this.below(steps)));
      await this.write(tab);
    },
    undo: (tab) => this.undo(tab),
    scene: (tab) => new Playground(tab).scene(this.pick(["Blank", "Commit", "Crash"])),
    file: async (tab) => {
      const script = `topic file${this.count++}\n`;
      await drop(tab.getByRole("main"), { "a.lab": [...Buffer.from(script)] });
      await expectScript(tab, script);
    },
    open: async (tab) => {
      await openWork(tab);
      const count = await entries(tab).count();
      if (count === 0) return closeWork(tab);
      await entries(tab).nth(this.below(count)).getByRole("button", { name: /^Open/ }).click();
    },
    delete: (tab) => this.delete(tab, this.below(2) === 0),
    export: async (tab) => this.files.push(await exported(tab)),
    import: async (tab) => {
      if (this.files.length === 0) return;
      const file = this.pick(this.files);
      await openWork(tab);
      await upload(tab, "Import…", file);
      await expect(workDialog(tab)).toContainText("Scripts added");
      await closeWork(tab);
      expect(scriptsIn(await exported(tab))).toEqual(expect.arrayContaining(scriptsIn(file)));
    },
    fill: fillStorage,
    reload: async (tab) => {
      await this.makeRoom(tab);
      await tab.reload();
      await expectLive(tab);
    },
    close: async (tab) => {
      await this.makeRoom(tab);
      await tab.close();
      this.tabs[this.tabs.indexOf(tab)] = await openTab(this.context);
    },
  };
}

for (let seed = 1; seed <= WALKS; seed++) {
  test(`walk ${seed} loses no script`, async ({ context }) => {
    test.slow();
    const walk = new Walk(context, seed * 7919, [await openTab(context), await openTab(context)]);
    const story = [];
    const expectNoneLost = async (tabs) => {
      const scripts = [];
      for (const tab of tabs) scripts.push(...scriptsIn(await exported(tab)));
      const lost = [...walk.written].filter((script) => !scripts.some((kept) => kept.startsWith(script)));
      expect(lost, story.join(", ")).toEqual([]);
    };
    while (story.length < MOVES) {
      const [name, place] = [walk.pick(Object.keys(walk.moves)), walk.below(2)];
      story.push(`${name} in ${place}`);
      await walk.tabs[place].bringToFront();
      await walk.moves[name](walk.tabs[place]);
      if (story.length % 10 === 0) await expectNoneLost(walk.tabs);
    }
    for (const tab of walk.tabs) await walk.makeRoom(tab);
    for (const tab of walk.tabs) await tab.close();
    expect(walk.written.size).toBeGreaterThan(0);
    await expectNoneLost([await openTab(context)]);
  });
}
