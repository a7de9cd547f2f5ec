// Finds the course that an address names, and fetches the site's lessons in it.
/** @import { Say } from "../lesson/lesson.js" */
/** @import { Course, CourseFile } from "./course.js" */
import { chooseLanguage, loadWholeCatalogue } from "../catalogue.js";
import { preferredLanguage } from "../language.js";
import { loadEntry } from "../lesson/entries.js";
import { wordsOf } from "../lesson/words.js";
import { readInTab } from "../storage.js";
import { builtIn } from "./address.js";

export const ROOT = STANDALONE ? "#/" : new URL("../", import.meta.url).href;

/** @param {string | null} [wish] the course's, which comes after one that the reader has chosen here */
export async function loadWords(wish) {
  const language = chooseLanguage([readInTab("course-language"), wish, preferredLanguage()]);
  return { language, say: wordsOf(await loadWholeCatalogue(language)) };
}

/**
 * A link holds the texts of files and never markup, so they are read like any others.
 * @param {string} kind
 * @param {string} packed
 * @param {{ language: string, say: Say }} words
 * @returns {Promise<CourseFile>}
 */
async function unpack(kind, packed, { language, say }) {
  const { loadReader } = await import("../lesson/files.js");
  const reader = await loadReader(language, say);
  const [text, wish] = reader.unpack(packed);
  if (kind === "course") return JSON.parse(reader.course(text, SITE_LESSONS.slugs));
  const lesson = JSON.parse(reader.lesson(JSON.stringify([{ name: "exercise.lab", text }])));
  const items = [{ id: "exercise", lesson, links: {} }];
  const id = `exercise-${packed.match(/\w{8}(?=\W*$)/)}`;
  return { id, title: lesson.title, language: wish, quiz: 0, contents: [], links: {}, items, warnings: [] };
}

/**
 * @param {string} source
 * @returns {Promise<CourseFile>} rejects with a sentence
 */
async function findFile(source) {
  const [kind, name] = source.split("=");
  const isPacked = kind === "exercise" || /^v\d*\./.test(name);
  const words = await loadWords(isPacked && kind === "exercise" ? name.split(".")[1] : undefined);
  if (isPacked) return unpack(kind, name, words);
  const file = name ? AGENDAS[words.language].find(({ id }) => id === name) : JSON.parse(`${builtIn().textContent}`);
  if (!file) throw new Error(words.say("course.none"));
  return file;
}

/**
 * @param {string} source
 * @returns {Promise<Course>}
 */
export async function loadCourse(source) {
  const file = await findFile(source);
  const { language, say } = await loadWords(file.language);
  const items = file.items.map(async ({ id, lesson, links }) => {
    if (lesson) return { id, links, lesson, key: `${file.id}/${id}` };
    const entry = await loadEntry(id, language).catch((cause) => {
      throw new Error(say("page.unloaded"), { cause });
    });
    return { id, links, lesson: entry.lesson, key: id, checked: entry.checked };
  });
  return { ...file, source, language, say, root: ROOT, items: await Promise.all(items) };
}
