// Links and script files, from a wasm of their own. Each function throws an Error whose message is a sentence.
import init, * as part from "offsetlab-link";
import { once } from "../once.js";
import { readText } from "../read-text.js";

/** @typedef {import("offsetlab-wasm").Lab} Lab */

export const startLinks = once(() => init({ module_or_path: new URL(LINK_WASM, import.meta.url) }));

/**
 * @template T
 * @param {Pick<Lab, "say">} lab gives the words for an error
 * @param {() => T} call
 */
async function spoken(lab, call) {
  try {
    await startLinks();
    return call();
  } catch (thrown) {
    const [key, ...values] = Array.isArray(thrown) ? thrown : ["page.unloaded"];
    throw new Error(lab.say(key, values), { cause: thrown });
  }
}

/**
 * @param {Lab} lab
 * @param {string} base
 * @param {string} language
 * @returns {Promise<string>} the link to what the lab shows
 */
export function makeLink(lab, base, language) {
  return spoken(lab, () => part.makeLink(base, lab.script, lab.step, language));
}

/**
 * @param {Pick<Lab, "say">} lab
 * @param {string} url
 */
export async function readLink(lab, url) {
  const [script, step, language] = await spoken(lab, () => part.readLink(url));
  return { script, step: Number(step), language };
}

/**
 * @param {Pick<Lab, "say">} lab
 * @param {File} file
 * @param {"script" | "lesson"} kind
 */
export async function readFile(lab, file, kind) {
  const text = await readText(file).catch((cause) => {
    throw new Error(lab.say("file.unreadable", [file.name]), { cause });
  });
  return spoken(lab, () => part.checkDecoded(file.name, text, kind === "lesson"));
}

/**
 * @param {Pick<Lab, "say">} lab
 * @returns {Promise<number>} in bytes
 */
export const largestScript = (lab) => spoken(lab, part.largestScript);
