// A question with the answer that a reader gave, for the end of the quiz and for the handout.
/** @import { Beat } from "../lesson/lesson.js" */
/** @import { Dress } from "../lesson/prose.js" */
/** @import { Tree } from "../lesson/tree.js" */
import { dress } from "../lesson/prose.js";
import { h } from "../lesson/tree.js";
import { lettered } from "../lesson/view.js";

/**
 * @param {NonNullable<Beat["prediction"]>} prediction
 * @param {[key: string, option: number | null | undefined][]} given each with the key of its label. Undefined is left out
 * @param {Dress} setting
 * @returns {Tree}
 */
export function answeredView({ question, options, right }, given, setting) {
  const { say } = setting;
  const prose = (/** @type {Tree[]} */ trees) => trees.map((tree) => dress(tree, setting));
  /** @type {(key: string, option: number | null, mark: string) => Tree} */
  const row = (key, option, mark) =>
    h(
      "p",
      { class: mark },
      h("small", {}, say(key)),
      " ",
      ...(option === null ? [say("quiz.unsure")] : lettered(prose(options[option] ?? []), option)),
    );
  const rows = given.flatMap(([key, option]) =>
    option === undefined ? [] : [row(key, option, option === right ? "right" : "wrong")],
  );
  const isKnown = given.some(([, option]) => option === right);
  return h("div", { class: "answered" }, ...prose(question), ...rows, !isKnown && row("reader.answer", right, ""));
}
