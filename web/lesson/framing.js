// What stands above and below a lesson that is part of the site's course.
import { manualPath } from "../site/sections.js";
import { h } from "./tree.js";

/**
 * @param {import("./lesson.js").Entry} entry
 * @param {Pick<import("./view.js").Setting, "say" | "language" | "root">} setting
 */
export function framing({ track, number, count, checked, next }, { say, language, root }) {
  const lessons = `${root}${language}/lessons/`;
  const onward = next
    ? h(
        "a",
        { class: "onward", href: `${lessons}${next.slug}/` },
        h("small", {}, say("reader.next-lesson")),
        next.title,
      )
    : h("a", { class: "onward", href: lessons }, say("reader.all-lessons"));
  const fidelity = h("a", { href: root + manualPath(language, "fidelity") }, say("page.fidelity"));
  return {
    above: h("p", { class: "tag" }, h("a", { href: lessons }, track), ` · ${say("reader.number", number, count)}`),
    below: h("div", {}, onward, h("p", { class: "checked" }, `${checked} `, fidelity)),
  };
}
