// My work, and the storage under it.
import { expect } from "@playwright/test";
import { editor } from "./locators.js";
import { download, press } from "./playground.js";

export const workDialog = (page) => page.getByRole("dialog", { name: "My work" });
export const entries = (page) => workDialog(page).getByRole("listitem");
export const unsaved = (page) => page.getByRole("status").getByText("Your work is not saved");

export async function openWork(page) {
  await expect(editor(page)).toBeAttached();
  await press(page, "My work");
  await expect(workDialog(page)).toBeVisible();
}

export async function closeWork(page) {
  await press(workDialog(page), "Close");
  await expect(workDialog(page)).toBeHidden();
}

/** The file that Export everything gives. */
export async function exported(page) {
  await openWork(page);
  const { content } = await download(page, "Export everything");
  await closeWork(page);
  return { name: "work.json", mimeType: "application/json", buffer: content };
}

export const scriptsIn = (file) => JSON.parse(file.buffer).scripts.map(({ script }) => script);

export const fillStorage = (page) =>
  page.evaluate(() => {
    for (let size = 1 << 23, filler = ""; size > 0; size >>= 1) {
      try {
        localStorage.setItem("filler", filler + "x".repeat(size));
        filler += "x".repeat(size);
      } catch {}
    }
  });

export const freeStorage = (page) => page.evaluate(() => localStorage.removeItem("filler"));

export async function openTab(context) {
  const tab = await context.newPage();
  await tab.goto("./#play");
  await expect(editor(tab)).toBeVisible();
  return tab;
}
