// My work: nothing that is opened, undone or done in another tab costs a script.
import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { expectAccessible } from "../support/access.js";
import { Playground } from "../support/lab.js";
import { LessonReader } from "../support/lesson.js";
import { mistake, notices, position, timeline } from "../support/locators.js";
import {
  drop,
  expectScript,
  press,
  savedWork,
  scriptOf,
  type,
  upload,
  withOwnWork,
  writeScript,
} from "../support/playground.js";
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

const MINE = "topic mine\n";
const EIGHT = `topic t\n${[..."ABCDEFG"].map((value) => `produce t ${value}\n`).join("")}`;
const expectSaved = (page, ...scripts) => expect.poll(() => savedWork(page)).toEqual(scripts.sort());

test("a branch in a second tab leaves the whole script, whether the first is reloaded or closed", async ({
  context,
}) => {
  const first = await openTab(context);
  await writeScript(first, EIGHT);
  await expectSaved(first, EIGHT);
  const second = await openTab(context);
  await timeline(second).fill("2");
  await type(second, "queue Q");
  await first.reload();
  await expectScript(first, EIGHT);
  await first.close();
  await expectSaved(await openTab(context), EIGHT, "topic t\nproduce t A\nqueue Q\n");
});

test("two tabs that diverge make two entries, and each goes on with its own", async ({ page, context }) => {
  await withOwnWork(page, "./");
  const other = await openTab(context);
  await type(other, "topic right");
  await expectSaved(page, `${MINE}topic right\n`);
  await type(page, "topic left");
  await expect(notices(page)).toContainText("Another tab");
  await type(other, "clean right");
  await type(page, "clean left");
  const [left, right] = ["left", "right"].map((name) => `${MINE}topic ${name}\nclean ${name}\n`);
  await expectSaved(page, left, right);
  await Promise.all([page.reload(), other.reload()]);
  await expectScript(page, left);
  await expectScript(other, right);
});

test("scenes, Blank, entries and Undo overwrite nothing", async ({ page }) => {
  await withOwnWork(page, "./");
  const lab = new Playground(page);
  await lab.scene("Commit");
  await type(page, "queue ONCE");
  const changed = await scriptOf(page);
  for (const scene of ["Blank", "Blank", "Crash"]) await lab.scene(scene);
  await page.reload();
  await openWork(page);
  await press(page, "Open topic mine");
  await expectScript(page, MINE);
  await press(page, "Undo");
  await expectScript(page, readFileSync("scenes/crash.lab", "utf8"));
  await expectSaved(page, MINE, changed);
});

test("Replace names leaves the saved script as it is", async ({ page }) => {
  const lab = await Playground.open(page);
  const script = "# Why we do this\ntopic payroll\n";
  await writeScript(page, script);
  await press(page, "Share");
  await press(page, "Replace names");
  await expect.poll(() => scriptOf(page)).not.toContain("payroll");
  await page.keyboard.press("Escape");
  await lab.scene("Crash");
  expect(await savedWork(page)).toContain(script);
});

test("an entry has a name, a date and a picture, and its deletion can be undone", async ({ page }) => {
  await page.clock.setFixedTime("2031-03-04T12:00:00");
  await withOwnWork(page, "./");
  await type(page, "produce mine A B");
  await openWork(page);
  await expect(entries(page)).toContainText("3/4/2031");
  await expect(entries(page).locator("path.records")).toHaveAttribute("d", /^(M[^M]+){2}$/);
  await entries(page).getByRole("textbox", { name: "Name" }).fill("<b>주문</b>");
  await page.keyboard.press("Enter");
  await expectAccessible(page);
  await page.reload();
  await openWork(page);
  await press(page, "Delete <b>주문</b>");
  await expectSaved(page);
  await press(workDialog(page), "Undo");
  await expect(entries(page).getByRole("textbox")).toHaveValue("<b>주문</b>");
  await expectSaved(page, `${MINE}produce mine A B\n`);
});

test("a name that is being typed is kept when the dialog is closed by Escape", async ({ page }) => {
  await withOwnWork(page, "./");
  await openWork(page);
  await entries(page).getByRole("textbox").fill("Demo");
  await page.keyboard.press("Escape");
  await openWork(page);
  await expect(entries(page).getByRole("textbox")).toHaveValue("Demo");
  await expect(entries(page)).toContainText("open now");
});

test("a script that is deleted key by key stays", async ({ page }) => {
  await Playground.open(page);
  await writeScript(page, EIGHT);
  for (const _ of EIGHT) await page.keyboard.press("Backspace");
  await page.keyboard.type("queue Q");
  await expectSaved(page, EIGHT, "queue Q");
});

test("a scene's entry follows Undo all the way back", async ({ page }) => {
  await Playground.open(page, "Commit");
  await timeline(page).press("End");
  await type(page, "queue Q");
  await press(page, "Undo");
  await expectSaved(page, readFileSync("scenes/commit.lab", "utf8"));
});

test("an export holds scripts and progress, and importing it adds to newer work", async ({ page, browser }) => {
  await page.goto("./en/lessons/commit-is-next/");
  await new LessonReader(page).advance();
  await withOwnWork(page, "./");
  const progress = (tab) => tab.evaluate(() => localStorage.getItem("offset-lab.progress"));
  const [file, before] = [await exported(page), await progress(page)];
  expect(before).toContain("commit-is-next");

  const elsewhere = await (await browser.newContext({ serviceWorkers: "block" })).newPage();
  await elsewhere.goto(page.url());
  await writeScript(elsewhere, "queue NEWER\n");
  await openWork(elsewhere);
  await upload(elsewhere, "Import…", file);
  await expect(workDialog(elsewhere)).toContainText("Scripts added: 1. Already here: 0.");
  await closeWork(elsewhere);
  await drop(elsewhere.getByRole("main"), { "a.txt": [...file.buffer] });
  await expect(workDialog(elsewhere)).toContainText("Scripts added: 0. Already here: 1.");
  await upload(elsewhere, "Import…", { ...file, buffer: file.buffer.subarray(0, 90) });
  await expect(workDialog(elsewhere)).toContainText("work.json is not a file that Export everything wrote");
  await expectSaved(elsewhere, MINE, "queue NEWER\n");
  expect(JSON.parse(await progress(elsewhere))).toEqual(JSON.parse(before));
});

test("the browser is asked to keep what is stored", async ({ page }) => {
  await page.addInitScript(() => {
    navigator.storage.persist = async () => {
      window.wasAsked = true;
    };
  });
  await withOwnWork(page, "./");
  expect(await page.evaluate("wasAsked")).toBe(true);
});

test("with storage blocked the page works, says so, and exports", async ({ page }) => {
  await page.addInitScript(() => {
    for (const name of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, { get: () => null.blocked });
    }
  });
  const lab = await Playground.open(page, "Blank");
  await expect(unsaved(page)).toBeVisible();
  await type(page, "topic mine");
  await lab.scene("Commit");
  expect(scriptsIn(await exported(page))).toEqual([MINE]);
});

test("full storage is told of for as long as it lasts, and keeps what it had", async ({ page }) => {
  await withOwnWork(page, "./");
  for (const name of ["first", "second"]) {
    const saved = await savedWork(page);
    await fillStorage(page);
    for (const line of [`topic ${name}`, `produce ${name} A`, `produce ${name} B`]) {
      await type(page, line);
      await expect(unsaved(page)).toBeVisible();
    }
    expect(await savedWork(page)).toEqual(saved);
    await freeStorage(page);
    await type(page, `clean ${name}`);
    await expect(unsaved(page)).toBeHidden();
    expect(await savedWork(page)).toContain(await scriptOf(page));
  }
});

test("a saved script that cannot finish does not stop the page from opening", async ({ page, context }) => {
  const script = "topic t partitions=1000\ntopic u partitions=1000\nservice s topic=t\nservice r topic=u\nrun 30d\n";
  await Playground.open(page);
  await writeScript(page, script);
  await expectSaved(page, script);
  const other = await openTab(context);
  await expectScript(other, script);
  await new Playground(other).scene("Commit");
  await expect(position(other)).toHaveText("step 4 of 12");
});

test.describe("what the first release stored", () => {
  const stored = JSON.parse(readFileSync("tests/saved-work/version-1.json", "utf8"));
  const [LAST, DRAFT] = ["topic shared\nproduce shared B\nqueue LAST\n", "topic shared\nprodce shared half"];
  const ALL = [LAST, DRAFT, '# 첫 번째 "script"\ntopic 주문\nproduce 주문 A\n'];

  async function store(page, places) {
    await page.goto("./docs/playground.html");
    await page.evaluate((places) => {
      for (const [place, items] of Object.entries(places)) Object.assign(window[place], items);
    }, places);
  }

  test("opens in a new tab at its step, with each script an entry", async ({ page }) => {
    await store(page, { localStorage: stored.localStorage });
    for (const _ of ["first", "again"]) {
      await page.goto("./#play");
      await expectScript(page, LAST);
      await expect(position(page)).toHaveText("step 2 of 3");
      await expectSaved(page, ...ALL);
    }
  });

  test("goes on with a tab's own script", async ({ page }) => {
    await store(page, stored);
    await page.goto("./#play");
    await expectScript(page, DRAFT);
    await expect(mistake(page)).toContainText("prodce");
    await expectSaved(page, ...ALL);
  });

  test("stays where it is while there is no room to move it", async ({ page }) => {
    await store(page, { localStorage: stored.localStorage });
    await fillStorage(page);
    await page.goto("./#play");
    expect(scriptsIn(await exported(page)).sort()).toEqual(ALL.sort());
    expect(await page.evaluate(() => ({ ...localStorage }))).toMatchObject(stored.localStorage);
  });

  test("is put aside if it cannot be read", async ({ page }) => {
    await store(page, { localStorage: { "offset-lab.work": '{"version":1,"scri' } });
    await Playground.open(page);
    await expect(notices(page)).toContainText("put aside, not erased");
    expect(await page.evaluate(() => localStorage["offset-lab.unreadable-work"])).toBe('{"version":1,"scri');
  });
});
