// Lessons that come as Markdown and not from the site's build.
/** @import { Lesson, Problem, Say } from "./lesson.js" */
import { readFile } from "../parts/link.js";
import { openStudio } from "../parts/picture.js";

/** @typedef {{ name: string, text: string }} Source */

/** Far above the limit that the reader of lessons states, which gives the better message. */
const LARGEST_FILE = 5_000_000;

/**
 * @param {File} file
 * @param {Say} say
 * @returns {Promise<Source>}
 */
export async function readSource(file, say) {
  const { name } = file;
  if (file.size > LARGEST_FILE) throw new Error(say("reader.too-large", name));
  const text = await readFile({ say: (key, values) => say(key, ...values) }, file, "lesson");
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
  const studio = await openStudio(language).catch((cause) => {
    throw new Error(say("page.unloaded"), { cause });
  });
  const source = sources.find(({ text }) => studio.originalOf(text)) ?? sources[0];
  const wanted = studio.originalOf(source.text);
  const others = sources.filter((other) => other !== source);
  if (others.length > (wanted ? 1 : 0)) throw new Error(say("reader.several"));
  const original = wanted ? (others[0] ?? (await fetchOriginal?.(wanted))) : undefined;
  /** @type {{ Ok: Lesson } | { Err: Problem }} */
  const result = JSON.parse(studio.lesson(source.text, original?.text));
  if ("Ok" in result) return result.Ok;
  const { line, cause, in_original } = result.Err;
  throw new Error(say("reader.problem", (in_original && original ? original : source).name, line, cause));
}
