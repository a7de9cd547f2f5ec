// Lessons as a row of slides. A question comes with its options, then its answer, and then the steps that show why.
/** @import { Figure, Lesson } from "../lesson/lesson.js" */
/** @import { Dress } from "../lesson/prose.js" */
/** @import { Tree } from "../lesson/tree.js" */
import { dress, isQuote, textOf } from "../lesson/prose.js";
import { h } from "../lesson/tree.js";
import { lettered } from "../lesson/view.js";

/**
 * @typedef {object} Slide
 * @property {number} item the lesson's index. A course's first slide has -1, and its last the number of lessons
 * @property {number} stop
 * @property {"title" | "steps" | "question" | "answer" | "goal" | "rule" | "end"} kind
 * @property {string} name for the host's window
 * @property {Figure} [figure]
 * @property {Tree[]} text for the room. Under steps, the figure's sentence follows it
 * @property {Tree[]} notes for the host
 * @property {Tree[]} [answer] of the lesson's next question
 */

/**
 * @param {Lesson} lesson
 * @param {number} item
 * @param {Dress} setting
 * @returns {Slide[]}
 */
export function slidesOf({ title, introduction, beats, goal, closing }, item, setting) {
  const { say } = setting;
  const prose = (/** @type {Tree[]} */ trees) => trees.map((tree) => dress(tree, setting));
  const tag = (/** @type {string} */ key) => h("p", { class: "tag" }, say(key));
  /** @param {number} stop */
  const answerFrom = (stop) => {
    const next = beats.slice(stop).find(({ prediction }) => prediction)?.prediction;
    return next
      ? [...prose(next.question), h("p", {}, ...lettered(prose(next.options[next.right]), next.right))]
      : undefined;
  };

  /** @type {Omit<Slide, "item">[]} */
  const slides = [];
  if (beats.length > 0) {
    const text = [h("h1", {}, title), ...prose(introduction)];
    slides.push({ stop: 0, kind: "title", name: title, text, notes: [], answer: answerFrom(0) });
  }
  for (const [stop, { figure, prediction, ...beat }] of beats.entries()) {
    const shared = { stop, figure, notes: prose(beat.prose), answer: answerFrom(stop) };
    slides.push({ ...shared, kind: "steps", name: say("reader.part", stop + 1), text: [] });
    if (!prediction) continue;
    const options = prediction.options.map((label, index) =>
      h("li", { class: index === prediction.right && "right" }, ...lettered(prose(label), index)),
    );
    const text = [...prose(prediction.question), h("ul", { class: "options" }, ...options)];
    const name = prediction.question.map(textOf).join(" ");
    slides.push({ ...shared, kind: "question", name, text, answer: shared.answer?.slice(-1) });
    slides.push({ ...shared, kind: "answer", name: say("deck.answer"), text, notes: prose(beats[stop + 1].prose) });
  }
  const all = [...beats.flatMap((beat) => beat.prose), ...(goal?.solution.prose ?? []), ...closing];
  const rules = all.filter((tree) => isQuote(tree, "rule"));
  if (rules.length > 0) {
    const notes = prose(all.filter((tree) => isQuote(tree, "myth")));
    slides.push({ stop: beats.length - 1, kind: "rule", name: say("reader.rule"), text: prose(rules), notes });
  }
  if (goal) {
    const { solution, figure, checks, hint } = goal;
    const shared = { stop: beats.length, notes: prose([...hint, ...solution.prose]) };
    const list = h("ul", { class: "checks" }, ...checks.map((check) => h("li", {}, ...prose(check))));
    const text = [tag("reader.goal"), ...prose(goal.prose), list];
    slides.push({ ...shared, kind: "goal", name: say("reader.goal"), figure, text });
    if (solution.figure.lines.length > 0) {
      const name = say("reader.solution");
      slides.push({ ...shared, kind: "steps", name, figure: solution.figure, text: [tag("reader.solution")] });
    }
  }
  return slides.map((slide) => ({ ...slide, item }));
}
