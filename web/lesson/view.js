// A lesson's markup, as it stands before the reader has done anything. A stop is a beat or the goal.
/** @import { Beat, Figure, Goal, Lesson, Plan, Say } from "./lesson.js" */
/** @import { Tree } from "./tree.js" */
import { dress } from "./prose.js";
import { button, h } from "./tree.js";

/** Small letters, since records are called A, B and C. */
export const letterOf = (/** @type {number} */ option) => String.fromCodePoint(0x61 + option);

/** @type {(label: Tree[], option: number) => Tree[]} */
export const lettered = (label, option) => [
  h("b", { class: "letter" }, letterOf(option)),
  " ",
  h("span", {}, ...label),
];

/**
 * @typedef {object} Setting
 * @property {Say} say
 * @property {string} language
 * @property {string} root the site's address, from the page
 * @property {string[]} [slugs] of the site's lessons. A link to any other is to a file of the author's own
 * @property {(href: string) => string | undefined} [locate] the address of a link that leads into the course
 * @property {(figure: Figure) => Tree} [still] a picture for readers who have no wasm yet
 * @property {Tree} [above] the title
 * @property {Tree} [below] the closing
 * @property {boolean} [isGuest] whether the page's `h1` is somebody else's
 */

/**
 * @param {Lesson} lesson
 * @returns {Plan}
 */
export function planOf({ beats, goal }) {
  return {
    figures: [...beats, ...(goal ? [goal] : [])].map(({ figure }) => figure),
    goal: goal && { test: goal.test, trial: goal.trial, solution: goal.solution.figure },
  };
}

/**
 * @param {Lesson} lesson
 * @param {Setting} setting
 * @returns {Tree}
 */
export function lessonView(lesson, setting) {
  const { say, still, above, below, isGuest } = setting;
  const { beats, goal } = lesson;
  const stops = beats.length + (goal ? 1 : 0);
  const prose = (/** @type {Tree[]} */ trees) => trees.map((tree) => dress(tree, setting));
  const pointing = (/** @type {Tree[]} */ trees) => trees.map((tree) => dress(tree, { ...setting, hasFigure: true }));

  /** @type {(stop: number, ...content: (Tree | false | null | undefined)[]) => Tree} */
  const section = (stop, ...content) => {
    const attributes = { class: stop === 0 ? "stop current" : "stop ahead", "data-stop": stop, tabindex: -1 };
    const parts = [
      stops > 1 || !goal ? say("reader.step", stop + 1, stops) : "",
      stop === beats.length && say("reader.goal"),
    ];
    const label = parts.filter(Boolean).join(" · ");
    const show = button("show", label, { class: "count" });
    return h("section", { ...attributes, "aria-label": label }, show, ...content);
  };

  /** @type {(label: Tree[], index: number) => Tree[]} */
  const option = (label, index) => lettered(prose(label), index);

  /** @type {(beat: Beat | undefined) => Tree | undefined} */
  const verdict = (beat) => {
    if (!beat?.prediction) return undefined;
    const { options, right } = beat.prediction;
    return h("div", { class: "verdict" }, h("strong", {}, say("reader.answer")), " ", ...option(options[right], right));
  };

  /** @type {(beat: Beat, stop: number) => Tree} */
  const way = ({ prediction }, stop) => {
    const attributes = { class: stop === 0 ? "way" : "way ahead", "data-stop": stop };
    const label = say(stop + 1 === stops ? "reader.finish" : stop + 1 === beats.length ? "reader.goal" : "reader.next");
    if (!prediction) return h("div", attributes, button("next", label, { class: "primary onward" }));
    const options = prediction.options.map((label, index) => {
      const marks = { "data-action": "answer", "data-option": index, "data-right": index === prediction.right };
      return h("button", { type: "button", class: "option", ...marks }, ...option(label, index));
    });
    const title = h("p", { class: "tag" }, say("reader.predict"));
    const group = { class: "prediction", role: "group", "aria-label": say("reader.predict") };
    const onPaper = prediction.options.map((label, index) => h("p", { class: "on-paper" }, ...option(label, index)));
    return h("div", attributes, h("div", group, title, ...pointing(prediction.question), ...options, ...onPaper));
  };

  /** @type {(goal: Goal) => Tree[]} */
  const goalParts = ({ figure, checks, trial, hint, solution, ...goal }) => [
    section(
      beats.length,
      ...pointing(goal.prose),
      h("p", { class: "tag" }, say("reader.checks")),
      h(
        "ul",
        { class: "checks", "aria-label": say("reader.goal") },
        ...checks.map((check) => h("li", {}, ...prose(check))),
      ),
      still?.(figure),
    ),
    h(
      "div",
      {
        class: beats.length === 0 ? "way goal" : "way ahead goal",
        "data-stop": beats.length,
        role: "group",
        "aria-label": say("reader.goal"),
      },
      h(
        "p",
        { class: "actions" },
        button("check", say("reader.check"), { class: "primary" }),
        button("retry", say("reader.retry")),
      ),
      h("div", { class: "outcome", role: "status" }),
      h("p", { class: "actions" }, button("watch", say("reader.watch"), { hidden: true })),
      h("details", { class: "attempts", hidden: true }, h("summary", {}, say("reader.attempts")), h("div", {})),
      hint.length > 0 &&
        folded(say("reader.hint"), ...pointing(hint), h("p", { class: "checked on-screen" }, say("reader.tucked"))),
      trial.length > 0 && folded(say("reader.trial"), codeOf(trial)),
      solution.figure.lines.length > 0 &&
        folded(
          say("reader.solution"),
          codeOf(solution.figure.lines),
          ...prose(solution.prose),
          h("p", { class: "actions" }, button("solve", say("reader.solve"))),
        ),
    ),
  ];

  const warned = lesson.warnings.map(({ line, cause }) => h("li", {}, say("reader.warning", line, cause)));
  const warnings = warned.length > 0 && folded(say("reader.warnings", warned.length), h("ul", {}, ...warned));

  return h(
    "article",
    { class: beats[0]?.prediction ? "lesson predicting" : "lesson", lang: lesson.language ?? setting.language },
    h(
      "div",
      { class: "columns" },
      h(
        "header",
        {},
        above,
        h(isGuest ? "h2" : "h1", { class: "title" }, lesson.title),
        warnings,
        ...prose(lesson.introduction),
      ),
      ...beats.flatMap((beat, stop) => [
        section(
          stop,
          verdict(beats[stop - 1]),
          ...pointing(beat.prose),
          linesOf(beat.figure, say),
          still?.(beat.figure),
        ),
        way(beat, stop),
      ]),
      ...(goal ? goalParts(goal) : []),
      h(
        "div",
        { class: "figure", role: "group", "aria-label": say("reader.figure") },
        h("div", { class: "screen" }, still?.(planOf(lesson).figures[0])),
        h(
          "p",
          { class: "tools" },
          h("span", { role: "status" }),
          button("return", say("reader.return"), { hidden: true }),
          button("undo", say("reader.undo"), { hidden: true }),
          button("restart", say("reader.restart"), { class: "quiet" }),
          button("present", say("reader.present"), { class: "quiet", hidden: true }),
          button("playground", say("reader.playground"), { class: "quiet" }),
        ),
      ),
    ),
    h(
      "div",
      { class: "closing ahead", "data-stop": goal ? stops - 1 : stops },
      h("div", {}, !goal && h("div", { class: "outcome met" }, say("reader.finished")), ...prose(lesson.closing)),
      below,
    ),
  );
}

/** @type {(summary: string, ...content: Tree[]) => Tree} */
const folded = (summary, ...content) => h("details", {}, h("summary", {}, summary), ...content);

/** @param {string[]} lines */
const codeOf = (lines) => h("pre", { class: "wrapped" }, h("code", {}, lines.join("\n")));

/** @type {(script: string, index: number, say: Say) => Tree} */
export function attemptView(script, index, say) {
  const resume = h(
    "button",
    { type: "button", "data-action": "resume", "data-option": index, "data-once": true },
    say("reader.resume"),
  );
  return h("div", {}, codeOf([script]), h("p", { class: "actions" }, resume));
}

/**
 * Each line is a button that takes the figure to that step.
 * @param {Figure} figure
 * @param {Say} say
 */
function linesOf({ from, lines }, say) {
  if (lines.length === 0) return undefined;
  const line = (/** @type {string} */ text, /** @type {number} */ index) =>
    h("button", { type: "button", "data-action": "line", "data-step": from + index + 1 }, text);
  const all = h("div", { class: "lines" }, ...lines.map(line));
  return folded(say(from === 0 ? "reader.set-up" : "reader.lines"), all);
}
