// A lesson's prose, as the file gives it, made fit for a page.
/** @import { Tree } from "./tree.js" */
/** @import { Setting } from "./view.js" */
import { manualPath } from "../site/sections.js";
import { h } from "./tree.js";

/** @typedef {Pick<Setting, "say" | "language" | "root" | "slugs" | "locate"> & { hasFigure?: boolean, isPlain?: boolean }} Dress */

/** @type {Record<string, string | undefined>} By a quote's class. */
const LABELS = { myth: "reader.myth", rule: "reader.rule" };

/** @type {(tree: Tree) => string} */
export const textOf = (tree) =>
  typeof tree === "string" ? tree : /** @type {Tree[]} */ (tree.slice(2)).map(textOf).join("");

/** @param {Tree} heading its anchor is the one that GitHub would give it */
export const anchorOf = (heading) =>
  textOf(heading)
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");

/**
 * Points links at the site, labels myths and rules, and puts pointing phrases and what scrolls within a keyboard's reach.
 * @param {Tree} tree
 * @param {Dress} setting
 * @returns {Tree}
 */
export function dress(tree, setting) {
  if (typeof tree === "string") return tree;
  const [tag, attributes, ...inside] = tree;
  const children = inside.map((child) => dress(child, setting));
  if (tag === "a" && setting.isPlain) return h("span", {}, ...children);
  if (tag === "a") return h(tag, linkTo(String(attributes.href), setting), ...children);
  if (tag === "span") {
    return h(tag, setting.hasFigure ? { ...attributes, "data-action": "point", tabindex: 0 } : {}, ...children);
  }
  if (tag === "pre" || tag === "table") return h(tag, { ...attributes, tabindex: 0 }, ...children);
  if (/^h\d$/.test(tag)) return h(tag === "h1" ? "h2" : tag, { id: anchorOf(tree) }, ...children);
  const label = LABELS[String(attributes.class)];
  return h(tag, attributes, label && h("p", { class: "tag" }, setting.say(label)), ...children);
}

/** @type {(tree: Tree, kind: "myth" | "rule") => boolean} */
export const isQuote = (tree, kind) => typeof tree !== "string" && tree[1].class === kind;

/**
 * @param {string} href as a lesson file has it
 * @param {Dress} setting
 */
function linkTo(href, { language, root, slugs, locate }) {
  const inCourse = locate?.(href);
  if (inCourse) return { href: inCourse };
  if (href.startsWith("#")) return { href, "data-action": "reveal" };
  const [, docs, name, anchor = ""] = href.match(/^(\.\.\/docs\/)?([\w-]+)\.md(#.*)?$/) ?? [];
  if (docs) return { href: root + manualPath(language, name) + anchor };
  if (name && (slugs?.includes(name) ?? true)) return { href: `${root}${language}/lessons/${name}/${anchor}` };
  return { href, "data-action": /^[^:]*\.md(#|$)/.test(href) && "open" };
}
