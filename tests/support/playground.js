// What tests do on the playground.
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import jsQR from "jsqr";
import { button, command, editor, qrCode } from "./locators.js";

export const CRASH = "tests/links/crash.lab";
export const crash = readFileSync(CRASH, "utf8");

export const press = (within, name) => button(within, name).click();

/** The scripts of My work as they are stored, sorted. */
export const savedWork = (page) =>
  page.evaluate(() =>
    Object.keys(localStorage)
      .filter((key) => key.startsWith("offset-lab.script."))
      .map((key) => JSON.parse(localStorage[key]).script)
      .sort(),
  );

/** Until the wasm has come the page is a static likeness, which lacks only the editor. */
export const expectLive = (page) => expect(editor(page)).toBeVisible();

/** Without a fragment, a newcomer would get the front page. */
const pastFrontPage = (url) => (url.endsWith("/") ? `${url}#play` : url);

export async function openPlayground(page, url = "./") {
  await page.goto(pastFrontPage(url));
  await expectLive(page);
}

export const scriptOf = (page) => editor(page).evaluate((box) => box.value);

/** @param {string | RegExp} wanted the whole script, or a pattern in it */
export function expectScript(page, wanted) {
  const script = expect.poll(() => scriptOf(page));
  return wanted instanceof RegExp ? script.toMatch(wanted) : script.toBe(wanted);
}

/** The editor, once it has taken over from the textarea that stands in for it. */
export async function loadedEditor(page) {
  const box = editor(page).and(page.locator("[contenteditable]"));
  await expect(box).toBeVisible();
  return box;
}

/** Replaces the script. `fill` would select only the lines that the editor has drawn. */
export async function writeScript(page, text) {
  await (await loadedEditor(page)).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

export function paste(target, text) {
  return target.evaluate((element, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

/** @param files the content of each name: its bytes, or their number */
export async function drop(target, files) {
  const dataTransfer = await target.page().evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of Object.entries(files))
      transfer.items.add(new File([bytes.length ? new Uint8Array(bytes) : "#".repeat(bytes)], name));
    return transfer;
  }, files);
  await target.dispatchEvent("drop", { dataTransfer });
}

/** Presses a button that asks for files, and gives it these. */
export async function upload(page, name, files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, name)]);
  await chooser.setFiles(files);
}

export async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return { name: file.suggestedFilename(), content: readFileSync(await file.path()) };
}

export async function type(page, line) {
  await expectLive(page);
  await command(page).fill(line);
  await command(page).press("Enter");
  await expectScript(page, new RegExp(`${line}\\n`));
}

/** Opens the page with work of the user's own in it. */
export async function withOwnWork(page, url) {
  await page.goto(pastFrontPage(url));
  await writeScript(page, "topic mine\n");
  await expect.poll(() => savedWork(page)).toContain("topic mine\n");
  return savedWork(page);
}

/** A screenshot as a text, with one letter from 0 to 127 for each pixel's lightness. */
function greysOf(page, screenshot) {
  return page.evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(bytes), (letter) => letter.charCodeAt(0))]));
    const { width, height } = image;
    const context = new OffscreenCanvas(width, height).getContext("2d");
    context.drawImage(image, 0, 0);
    const greys = context.getImageData(0, 0, width, height).data.filter((_, index) => index % 4 === 0);
    return { pixels: new TextDecoder().decode(greys.map((grey) => grey >> 1)), width, height };
  }, screenshot.toString("base64"));
}

export async function isBlack(page) {
  const { pixels } = await greysOf(page, await page.screenshot());
  return pixels === "\0".repeat(pixels.length);
}

/** What a phone would read from the QR code on the screen. */
export async function scan(page) {
  const { pixels, width, height } = await greysOf(page, await qrCode(page).screenshot());
  const rgba = Uint8ClampedArray.from({ length: pixels.length * 4 }, (_, index) => pixels.charCodeAt(index >> 2) * 2);
  return jsQR(rgba, width, height)?.data;
}
