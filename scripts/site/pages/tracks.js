// The lessons of lessons/, in their tracks.
/** @import { Entry, Figure, Lesson } from "../../../web/lesson/lesson.js" */
import { readFileSync } from "node:fs";
import { h } from "../../../web/lesson/tree.js";
import { planOf } from "../../../web/lesson/view.js";
import { offsetlab } from "../cli.js";
import { SAY } from "./layout.js";
import { raw } from "./markup.js";

/** That of a still beside the prose. */
const WIDTH = 700;

/** @type {{ title: Record<string, string>, about: Record<string, string>, lessons: string[] }[]} */
const TRACKS = JSON.parse(readFileSync("lessons/tracks.json", "utf8"));
/** @type {Record<string, Record<string, string[]>>} by slug and fingerprint, the systems that played a script to its end */
const CHECKED = JSON.parse(readFileSync("lessons/checked.json", "utf8"));

/** @typedef {ReturnType<typeof readCourse>} Course */

/**
 * @param {string} language
 * @returns each lesson by its slug, and the still of each of their figures
 */
function readLessons(language) {
  const slugs = TRACKS.flatMap(({ lessons }) => lessons);
  const files = slugs.map((slug) => `lessons/${language === "en" ? "" : `${language}/`}${slug}.md`);
  const folder = `target/stills/${language}`;
  const lines = offsetlab(["lesson", "--json", "--baked", `--pictures=${folder}`, `--width=${WIDTH}`, ...files]);
  /** @type {Record<string, Lesson>} */
  const lessons = Object.fromEntries(
    lines
      .trim()
      .split("\n")
      .map((line, index) => [slugs[index], JSON.parse(line).lesson]),
  );
  const stills = Object.entries(lessons).flatMap(([slug, lesson]) =>
    planOf(lesson).figures.map((figure, index) => {
      const baked = raw(readFileSync(`${folder}/${slug}-${index + 1}.html`, "utf8"));
      return /** @type {const} */ ([figure, h("div", { class: "still" }, baked)]);
    }),
  );
  return { lessons, stills: new Map(stills) };
}

/** @param {string} language */
export function readCourse(language) {
  const { lessons: bySlug, stills } = readLessons(language);
  const all = TRACKS.flatMap(({ title, lessons }) =>
    lessons.map((slug) => ({ slug, track: title[language], lesson: bySlug[slug] })),
  );
  /** @type {Entry[]} */
  const entries = all.map((entry, index) => {
    const next = all.at(index + 1);
    const checked = sayChecked(entry.slug, entry.lesson, language);
    return {
      ...entry,
      number: index + 1,
      count: all.length,
      checked,
      next: next && { slug: next.slug, title: next.lesson.title },
    };
  });
  const tracks = TRACKS.map(({ title, about, lessons }) => ({
    title: title[language],
    about: about[language],
    entries: entries.filter(({ slug }) => lessons.includes(slug)),
  }));
  return { language, entries, tracks, still: (/** @type {Figure} */ figure) => stills.get(figure) ?? "" };
}

/**
 * @param {string} slug
 * @param {Lesson} lesson
 * @param {string} language
 */
function sayChecked(slug, { scripts }, language) {
  const say = SAY[language];
  const played = scripts.map(({ fingerprint }) => CHECKED[slug]?.[fingerprint]).filter(Boolean);
  const systems = new Intl.ListFormat(language).format(new Set(played.flat()));
  if (played.length === 0) return say("site.unchecked");
  if (played.length === scripts.length) return say("site.checked", systems);
  return say("site.partly-checked", played.length, scripts.length, systems);
}
