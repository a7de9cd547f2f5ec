// What the tests of sharing do on the playground.
import { readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import jsQR from "jsqr";

export const CRASH = "tests/links/crash.lab";
export const crash = readFileSync(CRASH, "utf8");

export const command = (page) => page.getByRole("textbox", { name: "Command" });
export const editor = (page) => page.locator(".sheet textarea");
export const press = (within, name) => within.getByRole("button", { name, exact: true }).click();
export const savedWork = (page) => page.evaluate(() => localStorage.getItem("offset-lab.work"));

export async function type(page, line) {
  await command(page).fill(line);
  await command(page).press("Enter");
  await expect(editor(page)).toHaveValue(new RegExp(`${line}\\n`));
}

/** Opens the page with work of the user's own in it. */
export async function withOwnWork(page, url) {
  await page.goto(url);
  await editor(page).fill("topic mine\n");
  await expect.poll(() => savedWork(page)).toContain('"topic mine\\n"');
  return savedWork(page);
}

export async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return { name: file.suggestedFilename(), content: readFileSync(await file.path()) };
}

/** What a phone would read from the QR code on the screen. */
export async function scan(page) {
  const picture = await page.locator("dialog .qr").screenshot();
  const { pixels, width, height } = await page.evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(bytes), (letter) => letter.charCodeAt(0))]));
    const { width, height } = image;
    const context = new OffscreenCanvas(width, height).getContext("2d");
    context.drawImage(image, 0, 0);
    const greys = context.getImageData(0, 0, width, height).data.filter((_, index) => index % 4 === 0);
    return { pixels: new TextDecoder().decode(greys.map((grey) => grey >> 1)), width, height };
  }, picture.toString("base64"));
  const rgba = Uint8ClampedArray.from({ length: pixels.length * 4 }, (_, index) => pixels.charCodeAt(index >> 2) * 2);
  return jsQR(rgba, width, height)?.data;
}

export async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page })
    .withTags(["wcag2a", "wcag2aa", "wcag21aa", "wcag22aa"])
    .analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join(" ")}`)).toEqual([]);
}
