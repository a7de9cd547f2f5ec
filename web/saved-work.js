// The script and the step survive a reload. docs/playground.md describes the stored format.
import { read, write } from "./storage.js";

/** @typedef {import("offsetlab-wasm").Lab} Lab */

const VERSION = 1;
let lastSaved = "";
let warned = false;

/** @param {Lab} lab */
function serialise(lab) {
  return JSON.stringify({ version: VERSION, script: lab.draft ?? lab.script, step: lab.step });
}

export const hasWork = () => read("work") !== null;

/**
 * @param {Lab} lab
 * @returns {boolean} whether there was work to open
 */
export function loadWork(lab) {
  const stored = read("work");
  if (stored === null) return false;
  try {
    const { version, script, step } = JSON.parse(stored);
    if (version !== VERSION || typeof script !== "string") throw new TypeError("not this format");
    lab.load(script, Number.isInteger(step) ? step : undefined);
    lastSaved = serialise(lab);
    return true;
  } catch {
    // It may come from a newer release, so it is put aside rather than overwritten.
    write("unreadable-work", stored);
    queueMicrotask(() => lab.notify(lab.say("page.unreadable-work", [])));
    return false;
  }
}

/** @param {Lab} lab */
export function saveWork(lab) {
  const work = serialise(lab);
  if (work === lastSaved) return;
  lastSaved = work;
  if (write("work", work) || warned) return;
  warned = true;
  lab.notify(lab.say("page.cannot-save", []));
}
