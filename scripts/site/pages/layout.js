// The head, header and footer that every static page has.
import { h } from "../../../web/lesson/tree.js";
import { wordsOf } from "../../../web/lesson/words.js";
import { furtherSectionsOf, sectionsOf } from "../../../web/site/sections.js";
import { LANGUAGES, readCatalogue } from "../catalogues.js";
import { raw, rootFrom, toHtml } from "./markup.js";

/**
 * @typedef {object} Page
 * @property {string} path from the site's root. It has a twin in each other language
 * @property {string} language
 * @property {string} title
 * @property {string} description
 * @property {string} html of the main part, whose links are relative to `path`
 * @property {Record<string, unknown>} [data] for web/site/page.js
 * @property {boolean} [isWide]
 * @property {boolean} [isFront] Its style and script are inline
 */

/**
 * @typedef {{ scripts: string[], style: string, unscripted: string, redirect: string, icon: string }} Urls
 * @typedef {Urls & { front: { style: string, script: string } }} Assets
 */

const CATALOGUES = Object.fromEntries(LANGUAGES.map((language) => [language, readCatalogue(language)]));

/** The sentences of each language. */
export const SAY = Object.fromEntries(LANGUAGES.map((language) => [language, wordsOf(CATALOGUES[language])]));

/** @param {string} language */
export const nameOf = (language) => new Intl.DisplayNames(language, { type: "language" }).of(language) ?? language;

/**
 * Search engines want whole addresses, which only a build that knows its host can give.
 * @param {string} root
 * @param {string} path
 */
export const publicAddress = (root, path) =>
  process.env.SITE_URL ? new URL(path, process.env.SITE_URL).href : root + path;

/** @type {(language: string, head: ReturnType<typeof h>[], ...body: Parameters<typeof h>[2][]) => string} */
function document(language, head, ...body) {
  const basics = [
    h("meta", { charset: "utf-8" }),
    h("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }),
  ];
  return `<!doctype html>${toHtml(h("html", { lang: language }, h("head", {}, ...basics, ...head), h("body", {}, ...body)))}\n`;
}

/**
 * @param {Page} page
 * @returns {string[][]} each language, and this page's path in it. The English manual's has no language
 */
function twinsOf({ path, language }) {
  const shared = path.replace(new RegExp(`^${language}/`), "");
  return LANGUAGES.map((code) => [code, code === "en" && shared.startsWith("docs/") ? shared : `${code}/${shared}`]);
}

/**
 * What search engines and the previews of links read.
 * @param {Page} page
 */
export function metadata(page) {
  const { path, language, title, description } = page;
  const root = rootFrom(path);
  const signposted = page.isFront ? [""] : (path.match(/(?<=^\w+\/)lessons\/.*/) ?? []);
  const alternates = [...twinsOf(page), ...signposted.map((shared) => ["x-default", shared])];
  return [
    h("meta", { property: "og:title", content: title }),
    h("meta", { property: "og:description", content: description }),
    h("meta", { property: "og:image", content: publicAddress(root, `docs/images/preview-${language}.png`) }),
    h("meta", { name: "twitter:card", content: "summary_large_image" }),
    ...alternates.map(([hreflang, twin]) => h("link", { rel: "alternate", hreflang, href: publicAddress(root, twin) })),
  ];
}

/**
 * @param {Page} page
 * @param {Assets} assets
 */
export function bodyOf(page, { front }) {
  const { path, language, isFront } = page;
  const [root, say] = [rootFrom(path), SAY[language]];
  const link = (/** @type {import("../../../web/site/sections.js").Section} */ { key, path: own }) =>
    h("a", { href: root + own, "aria-current": own === path ? "page" : path.startsWith(own) && "true" }, say(key));
  const switches = twinsOf(page)
    .filter(([code]) => code !== language)
    .map(([code, twin]) => h("a", { rel: "alternate", hreflang: code, lang: code, href: root + twin }, nameOf(code)));
  const words = CATALOGUES[language].match(isFront ? /^page\.theme.*/gm : /^(reader\.|page\.(theme|unloaded)).*/gm);
  const data = JSON.stringify({ root, words: words?.join("\n"), ...page.data }).replaceAll("<", "\\u003c");
  return [
    h("a", { class: "skip", href: "#content" }, say("site.skip")),
    h(
      "header",
      { class: "masthead" },
      h("a", { class: "brand", href: !isFront && `${root}${language}/` }, "Offset Lab"),
      h("nav", { class: "sections", "aria-label": say("site.sections") }, ...sectionsOf(language).map(link)),
      ...switches,
      h("button", { type: "button", id: "theme", class: "quiet" }, say("page.theme.auto")),
    ),
    h("p", { id: "unsaved", class: "refusal", role: "status", hidden: true }, say("reader.unsaved")),
    h("main", { id: "content", class: page.isWide && "wide" }, raw(page.html)),
    h("footer", {}, h("nav", { "aria-label": say("site.further") }, ...furtherSectionsOf(language).map(link))),
    h("script", { type: "application/json", id: "page-data" }, raw(data)),
    ...(isFront ? [h("script", {}, raw(front.script))] : []),
  ];
}

/**
 * @param {Page} page
 * @param {Assets} assets
 * @returns {string}
 */
export function layOut(page, assets) {
  const { scripts, style, unscripted, icon, front } = assets;
  const [root, [script, ...imports]] = [rootFrom(page.path), scripts];
  const linked = [
    h("link", { rel: "stylesheet", href: root + style }),
    h("noscript", {}, h("link", { rel: "stylesheet", href: root + unscripted })),
    h("script", { type: "module", src: root + script }),
    ...imports.map((url) => h("link", { rel: "modulepreload", href: root + url })),
  ];
  const head = [
    h("title", {}, `${page.title} · Offset Lab`),
    h("meta", { name: "description", content: page.description }),
    ...metadata(page),
    h("link", { rel: "icon", href: icon }),
    ...(page.isFront ? [h("style", {}, raw(front.style))] : linked),
  ];
  return document(page.language, head, ...bodyOf(page, assets));
}

/**
 * @param {Page} page in any language
 * @param {Assets} assets
 * @returns {[path: string, html: string]} the same address without the language, which leads to the reader's own
 */
export function signpost({ path, language, title }, { redirect, icon }) {
  const shared = path.slice(language.length + 1);
  const root = rootFrom(shared);
  const head = [
    h("title", {}, title),
    h("link", { rel: "icon", href: icon }),
    h("script", { type: "module", src: root + redirect }),
  ];
  const links = LANGUAGES.map((code) =>
    h("p", {}, h("a", { hreflang: code, lang: code, href: `${root}${code}/${shared}` }, nameOf(code))),
  );
  return [shared, document(language, head, h("main", {}, h("h1", {}, title), ...links))];
}
