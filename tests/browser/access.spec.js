import { expect, test } from "@playwright/test";
import { expectSound } from "../support/access.js";
import { Playground } from "../support/lab.js";
import { button, cells, header, playback, story } from "../support/locators.js";
import { shapes } from "../support/shapes.js";

test.use({ reducedMotion: "reduce" });

for (const [width, colorScheme] of [
  [360, "light"],
  [390, "dark"],
  [1440, "light"],
  [1920, "dark"],
]) {
  test(`no axe violation and no sideways scroll at ${width} px, ${colorScheme}`, async ({ page }) => {
    await page.setViewportSize({ width, height: width < 900 ? 3200 : 1200 });
    await page.emulateMedia({ colorScheme });
    const lab = await Playground.open(page);
    await expectSound(page);

    await lab.type("abort shop", "crash mail", "help");
    await expect(lab.panel("Help")).toBeVisible();
    await cells(page).first().click();
    await lab.press("Ledger");
    await lab.on("consumer mail", "More");
    await expectSound(page);

    await lab.begin("+ Consumer");
    await expect(lab.dialog).toBeVisible();
    await expectSound(page);
  });
}

test("the keyboard alone reaches buttons, cells, forms and the timeline", async ({ page }) => {
  const lab = await Playground.open(page, "Commit");
  const tabTo = async (target) => {
    for (let stops = 0; stops < 60; stops++) {
      await page.keyboard.press("Tab");
      if (await target.evaluate((element) => element === document.activeElement)) return;
    }
    throw new Error("Tab never gets there");
  };

  await tabTo(button(page, "+ Add"));
  await page.keyboard.press("Enter");
  await tabTo(button(page, "+ Queue"));
  await page.keyboard.press("Enter");
  await expect(lab.dialog.getByRole("textbox", { name: "Name", exact: true })).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(lab.panel("queue ORDERS")).toBeVisible();
  await expect(button(page, "+ Add")).toBeFocused();

  await tabTo(page.getByRole("group", { name: /^Picture of orders/ }));
  await page.keyboard.press("ArrowRight");
  await expect(lab.selection.getByRole("heading", { level: 3 })).toHaveText("orders/0, offset 0");
  await page.keyboard.press("ArrowRight");
  await expect(lab.selection.getByRole("heading", { level: 3 })).toHaveText("orders/0, offset 1");

  const poll = button(lab.panel("consumer mail"), "Poll");
  await tabTo(poll);
  await page.keyboard.press("Space");
  await expect(lab.sentence).toHaveText("mail polls and gets A, B and C.");
  await expect(poll).toBeFocused();
  await page.keyboard.press("ArrowLeft");
  await expect(lab.position).toHaveText("step 5 of 6");
  await tabTo(lab.command);
});

for (const width of [360, 1440]) {
  test(`the picture can be read as tables, which follow the steps, at ${width} px`, async ({ page }) => {
    await page.setViewportSize({ width, height: 4000 });
    const lab = await Playground.open(page);
    await expect(page.getByRole("table")).toHaveCount(0);
    await page.getByRole("button", { name: "Show the picture as tables" }).press("Enter");
    const row = (table, name) => table.getByRole("row", { name }).getByRole("cell");
    const groups = page.getByRole("table", { name: "Groups on orders/0" });
    await expect(row(groups, "notify")).toHaveText(["3", "8 (mail)", "lag 7: 4 records + 1 marker + 2 open"]);
    await expect(row(lab.panel("consumer mail"), "in hand")).toHaveText(["F, G"]);
    await expectSound(page);

    await lab.press("Step");
    await expect(row(groups, "notify").nth(1)).toHaveText("none");
    await expect(page.locator("[aria-live=polite]")).toContainText(["mail crashes.", "step 20 of 24"]);
  });
}

test("a lesson's figure has the tables too", async ({ page }) => {
  await page.goto("en/lessons/queue-commit/");
  await page.getByRole("button", { name: "Show the picture as tables" }).press("Enter");
  await expect(page.getByRole("table", { name: "Messages" }).getByRole("rowheader")).toHaveText(["A", "B"]);
});

test("Enter opens a log that is shown in brief, and Escape closes it", async ({ page }) => {
  const lab = await Playground.open(page, "Search index");
  await expect(cells(lab.panel("topic index-deletes"))).toHaveCount(0);
  await lab.open("topic index-deletes");
  await expect(cells(lab.panel("topic index-deletes")).first()).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(cells(lab.panel("topic index-deletes"))).toHaveCount(0);
});

test("a phone's first screen has the log and the consumer's buttons", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  const lab = await Playground.open(page);
  const crash = await lab.panel("consumer mail").getByRole("button", { name: "Crash" }).boundingBox();
  for (const docked of [story(page), playback(page)]) {
    expect(crash.y + crash.height / 2).toBeLessThan((await docked.boundingBox()).y);
  }
});

test("the header stays on the screen at any width, in a wide face too", async ({ page }) => {
  await Playground.open(page);
  await page.addStyleTag({ content: 'header { --sans: "DejaVu Sans", Verdana; font-family: var(--sans) }' });
  for (const width of [320, 360, 412, 440, 900, 1100, 1200]) {
    await page.setViewportSize({ width, height: 800 });
    await expect(page.getByRole("button", { name: "Share", exact: true })).toBeInViewport({ ratio: 1 });
    if (width >= 360) expect((await header(page).boundingBox()).height).toBeLessThan(60);
  }
});

test("a newcomer who clicks what the script does next keeps the rest of it", async ({ page }) => {
  const lab = await Playground.open(page);
  await expect(playback(page).getByText("Crash", { exact: true })).toBeVisible();
  await lab.on("consumer mail", "Crash", "Restart", "Skip ahead", "Poll", "Process");
  await expect(lab.position).toContainText("step 24 of 24");
  await expect(lab.sentence).toContainText("repeating D and E");
  await expect(page.getByRole("button", { name: "Undo" })).toBeDisabled();
});

test("an outbox can be built from the toolbar before there is a service", async ({ page }) => {
  const lab = await Playground.open(page);
  await lab.add("Database");
  await lab.add("Source", { publish: "outbox" });
  await expect(lab.panel("database db")).toBeVisible();
});

test("the theme follows the system until it is chosen, and the choice is kept", async ({ page }) => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await page.emulateMedia({ colorScheme: "light" });
  const lab = await Playground.open(page);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(background).not.toBe(light);
  await lab.press("Theme: auto");
  await page.reload();
  await expect.poll(background).toBe(light);
});

test("a long log scrolls, and the page does not grow with it", async ({ page }) => {
  const lab = await Playground.open(page, "Blank");
  await lab.type("topic orders", `produce orders ${Array.from({ length: 3000 }, (_, index) => index).join(" ")}`);
  await expect(page.getByRole("button", { name: "offset 2999: 2999" })).toBeVisible();
  expect(await shapes(page, "any").count()).toBeLessThan(60);
  await lab.press("Earlier offsets of orders/0");
  await expect(page.getByRole("button", { name: "offset 2999: 2999" })).toBeHidden();
  await expect(page.getByRole("button", { name: "offset 2985: 2985" })).toBeVisible();
});
