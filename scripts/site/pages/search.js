// The search page, and the passages that it looks through.
/** @import { Passage } from "../../../web/site/search.js" */
/** @import { Page } from "./layout.js" */
import { h } from "../../../web/lesson/tree.js";
import { SAY } from "./layout.js";
import { toHtml } from "./markup.js";

/** @type {Record<string, string>} */
const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"' };

/** @param {string} html made by this build */
export function plainText(html) {
  return html
    .replace(/<\/?(a|b|code|em|span|strong)\b[^>]*>/g, "")
    .replace(/<[^>]*>/g, " ")
    .replace(/&(#?)(\w+);/g, (all, isNumber, name) => (isNumber ? String.fromCodePoint(name) : (ENTITIES[name] ?? all)))
    .replace(/\s+/g, " ")
    .trim();
}

/**
 * @param {Pick<Page, "path" | "title" | "html">} page
 * @returns {Passage[]} one for each heading that can be linked to
 */
export function passagesOf({ path, title, html }) {
  const [opening, ...rest] = html
    .replace(/<(nav|aside|h1|svg|button)\b.*?<\/\1>/gs, "")
    .split(/<h[23] id="(.*?)">(.*?)<\/h[23]>/);
  const passages = [{ url: path, page: title, heading: "", text: plainText(opening) }];
  for (let index = 0; index < rest.length; index += 3) {
    const [id, heading, text] = rest.slice(index, index + 3);
    passages.push({ url: `${path}#${id}`, page: title, heading: plainText(heading), text: plainText(text) });
  }
  const lang = html.match(/<article class="prose" lang="(.*?)"/)?.[1];
  return passages.filter(({ text }) => text).map((passage) => ({ ...passage, lang }));
}

/**
 * @param {string} language
 * @param {string} index the URL of the file of passages, from the site's root
 * @returns {Page}
 */
export function searchPage(language, index) {
  const say = SAY[language];
  const [title, description] = [say("site.search"), say("site.search.about")];
  const input = h("input", {
    type: "search",
    name: "q",
    "aria-label": title,
    placeholder: description,
    autofocus: true,
  });
  const html = h(
    "div",
    { class: "prose search" },
    h("h1", {}, title),
    h("form", { role: "search" }, input),
    h("noscript", {}, h("p", {}, say("site.search.unscripted"))),
    h("p", { role: "status" }),
    h("ol", { id: "results", "data-index": index }),
  );
  return { path: `${language}/search/`, language, title, description, html: toHtml(html) };
}
