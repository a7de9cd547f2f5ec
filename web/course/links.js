// Points the links of a course and of its lessons at the course's own addresses.
/** @import { Tree } from "../lesson/tree.js" */
/** @import { Course, Item } from "./course.js" */
import { loadProgress } from "../lesson/progress.js";
import { dress } from "../lesson/prose.js";
import { h } from "../lesson/tree.js";
import { addressOf } from "./address.js";

/** @type {(course: Course, id: string, anchor?: string) => string} */
export const lessonAddress = ({ source }, id, anchor = "") => addressOf(source, "lesson", id, anchor);

/**
 * @param {Course} course
 * @param {Item} item
 * @returns what `dress` needs for that item's prose
 */
export function settingOf(course, { links }) {
  const { say, language, root, items } = course;
  /** @param {string} href */
  function locate(href) {
    const [path, anchor = ""] = href.split("#");
    const id = Object.hasOwn(links, href) ? links[href] : path.match(/^([\w-]+)\.md$/)?.[1];
    if (!id) return undefined;
    if (items.some((item) => item.id === id)) return lessonAddress(course, id, anchor);
    return `${root}${language}/lessons/${id}/${anchor && `#${anchor}`}`;
  }
  return { say, language, root, locate };
}

/**
 * In a list, a remark after a lesson stands under its card, where the comma before it would dangle.
 * @type {(tree: Tree, index: number, siblings: Tree[]) => Tree}
 */
function withoutComma(tree, index, [first]) {
  const followsCard = index === 1 && typeof first !== "string" && `${first[1].class}`.startsWith("item");
  return followsCard && typeof tree === "string" ? tree.replace(/^[,:;] /, " ") : tree;
}

/**
 * The course file's prose. Each link to an item has its number, and says how far the reader has come.
 * @param {Course} course
 */
export function contentsOf(course) {
  const { links, items, say } = course;
  const progress = loadProgress();
  /** @type {Map<string, Item>} */
  const byAddress = new Map(items.map((item) => [lessonAddress(course, item.id), item]));
  const locate = (/** @type {string} */ href) =>
    Object.hasOwn(links, href) ? lessonAddress(course, `${links[href]}`) : undefined;

  /** @type {(tree: Tree) => Tree} */
  function mark(tree) {
    if (typeof tree === "string") return tree;
    const [tag, attributes, ...children] = tree;
    const item = tag === "a" && byAddress.get(String(attributes.href));
    if (!item) return h(tag, attributes, ...children.map(mark).map(withoutComma));
    const { done, reached, work } = progress[item.key] ?? {};
    const state = done ? say("reader.done") : reached || work ? say("reader.begun") : "";
    return h(
      "a",
      { ...attributes, class: done ? "item done" : "item" },
      h("i", {}, String(items.indexOf(item) + 1)),
      h("b", {}, ...(children.length > 0 ? children : [item.lesson.title])),
      h("span", { class: "state" }, state),
    );
  }
  return course.contents.map((tree) => mark(dress(tree, { ...course, locate })));
}
