// What every lab's wasm imports. src/ui/browser.rs and src/ui/side/editor.rs declare these.
import { watchHands } from "./hands.js";

export { readText } from "./read-text.js";

/** @param {string} message */
export function announcePanic(message) {
  dispatchEvent(new CustomEvent("offsetlab-panic", { detail: message }));
}

/**
 * @param {string} text
 * @returns {Promise<boolean>} false also on a page served over plain HTTP, which has no clipboard
 */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

/** @param {HTMLTextAreaElement} area what the editor will replace */
export async function loadEditor(area) {
  const handsOff = watchHands(area);
  const editor = await import("./editor.js");
  await handsOff();
  return editor;
}
