// The pages that are plain Markdown: the manual in docs/, and pages/ in each language.
/** @import { Page } from "./layout.js" */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";
import { h } from "../../../web/lesson/tree.js";
import { manualPath } from "../../../web/site/sections.js";
import { LANGUAGES } from "../catalogues.js";
import { SAY } from "./layout.js";
import { raw, rootFrom, toHtml } from "./markup.js";
import { plainText } from "./search.js";

/** @typedef {(file: string, root: string) => string} ImageUrl */

/** @param {string} folder */
const markdownIn = (folder) => readdirSync(folder).flatMap((file) => (file.endsWith(".md") ? `${folder}/${file}` : []));

/**
 * @param {string} file in the repository
 * @param {string} language
 * @returns {string | undefined} its page, if the site has one
 */
function pathOf(file, language) {
  if (file === "gallery/") return `${language}/gallery/`;
  const agenda = file.match(/^courses\/\w+\/([\w-]+)\.md$/)?.[1];
  if (agenda) return `course.html#course=${agenda}`;
  if (file === "courses/") return "course.html";
  const [, folder, name] = file.match(/^(docs|lessons|pages)\/(?:\w+\/)?([\w-]+)\.md$/) ?? [];
  if (folder === "docs") return manualPath(language, name === "README" ? undefined : name);
  return folder && `${language}/${folder === "lessons" ? "lessons/" : ""}${name}/`;
}

const HEADING = /(<h\d id=")(.*?)">/g;

/**
 * Gives a translation's headings the ids of the original's, so that a change of language keeps the place.
 * @param {Page} page
 * @param {Page} original
 * @returns {Page}
 */
function withIdsOf(page, original) {
  const [own, ids] = [page, original].map(({ html }) => [...html.matchAll(HEADING)].map(([, , id]) => id));
  if (own.length !== ids.length)
    throw new Error(`${page.path} has ${own.length} headings, and its original ${ids.length}`);
  const unused = [...ids];
  const html = page.html.replace(
    HEADING,
    (_, opening, id) => `${opening}${unused.shift()}">${ids.includes(id) ? "" : `<span id="${id}"></span>`}`,
  );
  return { ...page, html };
}

/**
 * @param {string} file
 * @param {string} path
 * @param {string} language
 * @param {ImageUrl} imageUrl
 * @returns {Page}
 */
function render(file, path, language, imageUrl) {
  const [root, beside] = [rootFrom(path), (/** @type {string} */ href) => posix.join(posix.dirname(file), href)];
  const marked = new Marked(gfmHeadingId(), {
    walkTokens(token) {
      if (token.type === "image") token.href = imageUrl(beside(token.href), root);
    },
    renderer: {
      link({ href, tokens }) {
        if (/^(https?:|#)/.test(href)) return false;
        const [target, anchor = ""] = href.split(/(?=#)/);
        const [page, text] = [pathOf(beside(target), language), this.parser.parseInline(tokens)];
        // The site has no copy of the repository's other files.
        return page ? `<a href="${root}${page}${anchor}">${text}</a>` : text;
      },
    },
  });
  const html = marked
    .parse(readFileSync(file, "utf8"), { async: false })
    // What scrolls sideways must be within a keyboard's reach.
    .replace(/<(pre|table)>/g, '<$1 tabindex="0">');
  const [title, description] = [/<h1.*?>(.*?)<\/h1>/, /<p>(.*?)<\/p>/s].map((part) =>
    plainText(html.match(part)?.[1] ?? ""),
  );
  if (!title) throw new Error(`${file} has no title`);
  const written = file.match(/\/(\w\w)\//)?.[1] ?? "en";
  const note = written === language ? "" : toHtml(h("aside", { lang: language }, SAY[language]("site.untranslated")));
  return {
    path,
    language,
    title,
    description,
    html: `<article class="prose" lang="${written}">${note}${html}</article>`,
  };
}

/**
 * @param {string} original a file in English
 * @param {string} path
 * @param {string} language
 * @param {ImageUrl} imageUrl
 * @returns {Page} its translation if there is one, and else the original with that language's navigation
 */
function renderIn(original, path, language, imageUrl) {
  const name = posix.basename(original);
  const translation = [`docs/${language}/${name}`, `pages/${language}/${name}`].find((file) => existsSync(file));
  const page = render(original, path, language, imageUrl);
  return translation ? withIdsOf(render(translation, path, language, imageUrl), page) : page;
}

/**
 * @param {string} language
 * @param {ImageUrl} imageUrl
 * @returns {Page[]} each with links to all of them, under the headings of the first
 */
export function manualPages(language, imageUrl) {
  const pages = markdownIn("docs").map((file) => renderIn(file, pathOf(file, language) ?? "", language, imageUrl));
  const [first, root] = [manualPath(language), rootFrom(manualPath(language))];
  const sections =
    pages
      .find(({ path }) => path === first)
      ?.html.split("<h2")
      .slice(1) ?? [];
  const home = (/** @type {Page} */ { path }) => sections.find((html) => html.includes(`"${root}${path}"`));
  const contents = sections.map((html) => {
    const placeOf = (/** @type {Page} */ { path }) => html.indexOf(`"${root}${path}"`);
    const listed = pages.filter((page) => home(page) === html).sort((a, b) => placeOf(a) - placeOf(b));
    return { heading: plainText(`<h2${html.split("</h2>")[0]}`), listed };
  });
  return pages.map((page) => {
    const links = contents.flatMap(({ heading, listed }) => [
      h("b", {}, heading),
      ...listed.map(({ path, title }) =>
        h("a", { href: root + path, "aria-current": path === page.path && "page" }, title),
      ),
    ]);
    const nav = h("nav", { "aria-label": SAY[language]("site.manual") }, ...links);
    return { ...page, html: toHtml(h("div", { class: "manual" }, raw(page.html), nav)) };
  });
}

/**
 * @param {ImageUrl} imageUrl
 * @returns {Page[]}
 */
export function prosePages(imageUrl) {
  // The reference is a page of the manual too.
  const files = [...markdownIn("pages/en"), "docs/reference.md"];
  return LANGUAGES.flatMap((language) =>
    files.map((file) => renderIn(file, `${language}/${posix.basename(file, ".md")}/`, language, imageUrl)),
  );
}
