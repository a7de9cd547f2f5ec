// The host's page: how many in the room chose what.
/** @import { Tree } from "../lesson/tree.js" */
/** @import { Course } from "./course.js" */
/** @import { Question } from "./questions.js" */
import { dress, textOf } from "../lesson/prose.js";
import { button, find, h, show } from "../lesson/tree.js";
import { lettered, letterOf } from "../lesson/view.js";
import { saveFile } from "../save-file.js";
import { read, write } from "../storage.js";
import { quizOf, storageKey } from "./questions.js";
import { codesIn } from "./result-code.js";

/** @typedef {(number | null)[][]} Sittings */

/**
 * @param {string} text as it was pasted
 * @param {Course} course
 */
function count(text, course) {
  const [{ scheme }, { say }] = [quizOf(course), course];
  /** @type {Map<string, Sittings[number]>} */
  const sittings = new Map();
  const [problems, codes, codeless] = /** @type {string[][]} */ ([[], [], []]);
  for (const [index, line] of text.split("\n").entries()) {
    const { whole, mistyped } = codesIn(line);
    for (const code of whole) {
      const answers = scheme.read(code);
      if (!answers) problems.push(say("tally.foreign", index + 1, code));
      else if (sittings.has(code)) problems.push(say("tally.repeated", index + 1, code));
      else sittings.set(code, answers);
    }
    problems.push(...mistyped.map((code) => say("tally.mistyped", index + 1, code)));
    codes.push(...whole);
    if (line.trim() && whole.length + mistyped.length === 0) codeless.push(String(index + 1));
  }
  if (codeless.length > 0) problems.push(say("tally.no-code", codeless.join(", ")));
  return { sittings: [...sittings.values()], problems, codes };
}

/** @type {(question: Question, index: number, sittings: Sittings) => { option: number | null, votes: number }[]} */
const votesOn = ({ options }, index, sittings) =>
  [...options.keys(), null].map((option) => ({
    option,
    votes: sittings.filter((answers) => answers[index] === option).length,
  }));

/** A spreadsheet would run a cell that begins like a formula. */
const cellOf = (/** @type {string | number} */ value) =>
  `"${String(value)
    .replace(/^\s*[=+\-@＝＋－＠]/, "'$&")
    .replaceAll('"', '""')}"`;

/** @type {(course: Course, sittings: Sittings) => string} With a byte order mark, without which Excel misreads Korean. */
function toCsv(course, sittings) {
  const plain = (/** @type {Tree[]} */ trees) =>
    trees.map(textOf).join(trees.every((tree) => tree[0] === "p") ? " " : "");
  const rows = quizOf(course).questions.flatMap((asked, index) =>
    votesOn(asked, index, sittings).map(({ option, votes }) => [
      index + 1,
      asked.item.lesson.title,
      plain(asked.question),
      option === null ? "" : letterOf(option),
      option === null ? course.say("quiz.unsure") : plain(asked.options[option]),
      Number(option === asked.right),
      votes,
    ]),
  );
  return `\ufeff${[course.say("tally.columns").split(", "), ...rows].map((row) => `${row.map(cellOf).join()}\r\n`).join("")}`;
}

/** @type {(course: Course, sittings: Sittings) => Tree[]} */
function barsView(course, sittings) {
  const { say } = course;
  const { questions } = quizOf(course);
  const prose = (/** @type {Tree[]} */ trees) => trees.map((tree) => dress(tree, { ...course, isPlain: true }));
  const rights = questions.map(({ right }, index) => sittings.filter((answers) => answers[index] === right).length);
  const charts = questions.map((asked, index) => {
    const rows = votesOn(asked, index, sittings).map(({ option, votes }) =>
      h(
        "tr",
        { class: option === asked.right && "right" },
        h(
          "th",
          { scope: "row" },
          ...(option === null ? [say("quiz.unsure")] : lettered(prose(asked.options[option]), option)),
        ),
        h("td", {}, h("progress", { max: sittings.length, value: votes, "aria-hidden": "true" })),
        h("td", {}, String(votes)),
      ),
    );
    const share = say("tally.right", Math.round((100 * rights[index]) / sittings.length));
    const title = h("p", { class: "tag" }, `${asked.item.lesson.title} · ${share}`);
    return h("li", {}, title, ...prose(asked.question), h("table", {}, h("tbody", {}, ...rows)));
  });
  const mean = rights.reduce((sum, count) => sum + count, 0) / sittings.length;
  return [
    h(
      "p",
      { class: "start" },
      button("export", say("tally.export")),
      say("tally.mean", mean.toFixed(1), questions.length),
    ),
    h("ol", {}, ...charts),
  ];
}

/** @type {import("./course.js").View} */
export async function showTally(main, course) {
  const { say } = course;
  const key = storageKey(course, "results");
  const view = h(
    "article",
    { class: "prose tally" },
    h("h1", {}, `${say("course.tally")} · ${course.title}`),
    h("p", {}, say(quizOf(course).questions.length > 0 ? "tally.about" : "quiz.none")),
    h(
      "label",
      {},
      say("tally.codes"),
      h("textarea", { rows: 6, spellcheck: "false", autocomplete: "off" }, read(key) ?? ""),
    ),
    h("div", { class: "counted", role: "status" }),
    h("div", { class: "bars" }),
  );
  const field = /** @type {HTMLTextAreaElement} */ (find(show(main, view), "textarea"));
  function update() {
    const { sittings, problems, codes } = count(field.value, course);
    const list =
      problems.length > 0 && h("ul", { class: "refusal" }, ...problems.map((problem) => h("li", {}, problem)));
    show(find(main, ".counted"), h("div", {}, h("h2", {}, say("tally.count", sittings.length)), list));
    show(find(main, ".bars"), h("div", {}, ...(sittings.length > 0 ? barsView(course, sittings) : [])), {
      export: () => saveFile("results.csv", new Blob([toCsv(course, sittings)], { type: "text/csv" })),
    });
    return codes;
  }
  // Only the codes are stored, since the text around them may hold names.
  field.addEventListener("input", () =>
    write(
      key,
      update()
        .map((code) => `${code}\n`)
        .join(""),
    ),
  );
  update();
  return undefined;
}
