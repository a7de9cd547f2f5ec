// The pages that are plain Markdown: the manual in docs/, and pages/ in each language.
/** @import { Page } from "./layout.js" */
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";
import { h } from "../../../web/lesson/tree.js";
import { LANGUAGES } from "../catalogues.js";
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
  const [, folder, name] = file.match(/^(docs|lessons|pages)\/(?:\w+\/)?([\w-]+)\.md$/) ?? [];
  if (folder === "docs") return name === "README" ? "docs/" : `docs/${name}.html`;
  return folder && `${language}/${folder === "lessons" ? "lessons/" : ""}${name}/`;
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
  return { path, language, title, description, html: `<article class="prose">${html}</article>` };
}

/**
 * @param {ImageUrl} imageUrl
 * @returns {Page[]} each after links to all of them
 */
export function manualPages(imageUrl) {
  const pages = markdownIn("docs").map((file) => render(file, pathOf(file, "en") ?? "", "en", imageUrl));
  const contents = pages.find(({ path }) => path === "docs/")?.html ?? "";
  const placeOf = (/** @type {Page} */ { path }) => contents.indexOf(`"../${path}"`);
  pages.sort((a, b) => placeOf(a) - placeOf(b));
  return pages.map((page) => {
    const links = pages.map(({ path, title }) =>
      h("a", { href: `../${path}`, "aria-current": path === page.path && "page" }, title),
    );
    const nav = h("nav", { "aria-label": "Manual" }, ...links);
    return { ...page, html: toHtml(h("div", { class: "manual", lang: "en" }, raw(page.html), nav)) };
  });
}

/**
 * @param {ImageUrl} imageUrl
 * @returns {Page[]}
 */
export function prosePages(imageUrl) {
  const pages = LANGUAGES.flatMap((language) =>
    markdownIn(`pages/${language}`).map((file) => render(file, pathOf(file, language) ?? "", language, imageUrl)),
  );
  // The English reference is a page of the manual too.
  return [...pages, render("docs/reference.md", "en/reference/", "en", imageUrl)];
}
