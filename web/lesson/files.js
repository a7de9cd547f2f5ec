// Lessons that come as Markdown and not from the site's build. The reader is in the worker's wasm, but runs on the
// page's thread: Trusted Types allow a figure no worker.
/** @import { Lesson, Say } from "./lesson.js" */
import init, { Reader } from "#wasm/worker.js";
import { loadWholeCatalogue } from "../catalogue.js";
import { once } from "../once.js";
import { readText } from "../read-text.js";
import { compileWorker } from "../worker/wasm.js";

/** @typedef {{ name: string, text: string }} Source */

/** Far above the limit that the reader of lessons states, which gives the better message. */
const LARGEST_FILE = 5_000_000;

const startWasm = once(() => init({ module_or_path: compileWorker() }));

/**
 * @param {string} language of any complaint
 * @param {Say} say
 */
export async function loadReader(language, say) {
  const [catalogue] = await Promise.all([loadWholeCatalogue(language), startWasm()]).catch((cause) => {
    throw new Error(say("page.unloaded"), { cause });
  });
  return new Reader(catalogue);
}

/**
 * @param {File} file
 * @param {Say} say
 * @returns {Promise<Source>}
 */
export async function readSource(file, say) {
  // macOS writes the letters of a Korean name apart.
  const name = file.name.normalize();
  if (file.size > LARGEST_FILE) throw new Error(say("reader.too-large", name));
  const text = await readText(file).catch((cause) => {
    throw new Error(say("reader.unreadable", name), { cause });
  });
  return { name, text };
}

/**
 * @param {Source[]} sources a lesson, or a translation and its original
 * @param {string} language of any complaint
 * @param {Say} say
 * @param {(path: string) => Promise<Source>} [fetchOriginal] if it is not among `sources`
 * @returns {Promise<Lesson>} rejects with the place and the cause
 */
export async function compileLesson(sources, language, say, fetchOriginal) {
  const reader = await loadReader(language, say);
  try {
    const source = sources.find(({ text }) => reader.originalOf(text)) ?? sources[0];
    const wanted = reader.originalOf(source.text);
    const others = sources.filter((other) => other !== source);
    if (others.length > (wanted ? 1 : 0)) throw new Error(say("reader.several"));
    const original = wanted ? (others[0] ?? (await fetchOriginal?.(wanted))) : undefined;
    return JSON.parse(reader.lesson(JSON.stringify(original ? [source, original] : [source])));
  } finally {
    reader.free();
  }
}
