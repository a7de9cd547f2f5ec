// Pictures that a page carries in its HTML.
import { h } from "../../web/lesson/tree.js";
import { raw } from "./pages/markup.js";

/**
 * @param {Record<string, string>} svgs the same picture as the command line draws it, `wide` and `narrow`
 * @param {import("../../web/lesson/tree.js").Attributes} [attributes]
 */
export function still(svgs, attributes) {
  // The page's style sheet has the same rules, and follows the theme's switch.
  const pictures = Object.entries(svgs).map(([name, svg]) =>
    h("div", { class: name }, raw(svg.replace(/<style>.*?<\/style>/s, ""))),
  );
  return h("div", { class: "still", ...attributes }, ...pictures);
}
