// A page for each lesson, and the page that gathers their myths.
/** @import { Entry } from "../../../web/lesson/lesson.js" */
/** @import { Tree } from "../../../web/lesson/tree.js" */
/** @import { Course } from "./tracks.js" */
/** @import { Page } from "./layout.js" */
import { framing } from "../../../web/lesson/framing.js";
import { anchorOf, dress, isQuote } from "../../../web/lesson/prose.js";
import { h } from "../../../web/lesson/tree.js";
import { lessonView, planOf } from "../../../web/lesson/view.js";
import { SAY } from "./layout.js";
import { rootFrom, toHtml } from "./markup.js";
import { plainText } from "./search.js";

/**
 * @param {string} language
 * @param {Entry} entry
 */
export const lessonPath = (language, { slug }) => `${language}/lessons/${slug}/`;

/**
 * @param {Course} course
 * @returns {Page[]}
 */
export function lessonPages({ language, entries, still }) {
  return entries.map((entry) => {
    const [path, { slug, lesson }] = [lessonPath(language, entry), entry];
    const setting = { say: SAY[language], language, root: rootFrom(path) };
    const html = toHtml(lessonView(lesson, { ...setting, ...framing(entry, setting), still }));
    const { title, description } = lesson;
    return { path, language, title, description, html, isWide: true, data: { slug, plan: planOf(lesson) } };
  });
}

/**
 * @param {string} language
 * @param {Entry} entry
 * @returns {{ url: string, heading?: Tree, prose: Tree[] }[]} the prose of each part, less the hint and the solution
 */
function partsOf(language, entry) {
  const [path, { introduction, beats, goal, closing }] = [lessonPath(language, entry), entry.lesson];
  const stops = [...beats, ...(goal ? [goal] : [])].map(({ prose }, stop) => ({
    url: `${path}#step-${stop + 1}`,
    prose: stop === 0 ? [...introduction, ...prose] : prose,
  }));
  const end = closing
    .slice(0, 1)
    .map((heading) => ({ url: `${path}#${anchorOf(heading)}`, heading, prose: closing.slice(1) }));
  return [...stops, ...end];
}

/** @type {(language: string, entry: Entry) => import("../../../web/site/search.js").Passage[]} */
export const lessonPassages = (language, entry) =>
  partsOf(language, entry).map(({ url, heading, prose }, stop) => ({
    url,
    page: entry.lesson.title,
    heading: plainText(toHtml(heading ?? "")),
    part: stop + 1,
    text: plainText(prose.map(toHtml).join("")),
  }));

/**
 * @param {Course} course
 * @returns {Page}
 */
export function mythsPage({ language, entries }) {
  const [path, say] = [`${language}/myths/`, SAY[language]];
  const setting = { say, language, root: rootFrom(path) };
  const myths = entries.flatMap((entry) =>
    partsOf(language, entry).flatMap(({ url, prose }) =>
      prose.flatMap((block) => {
        if (typeof block === "string" || !isQuote(block, "myth")) return [];
        const link = h("a", { href: setting.root + url }, say("site.myths.see", entry.lesson.title));
        return [dress([...block, h("p", {}, link)], setting)];
      }),
    ),
  );
  const [title, description] = [say("site.myths"), say("site.myths.about")];
  const html = toHtml(h("article", { class: "prose" }, h("h1", {}, title), h("p", {}, description), ...myths));
  return { path, language, title, description, html };
}
