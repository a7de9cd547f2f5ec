// The exit quiz: one question at a time beside its figure, and at the end the result code.
/** @import { Course } from "./course.js" */
/** @import { Question, Sitting } from "./questions.js" */
import { dress, isQuote } from "../lesson/prose.js";
import { Stage } from "../lesson/stage.js";
import { button, find, h, show } from "../lesson/tree.js";
import { lettered } from "../lesson/view.js";
import { answeredView } from "./answers.js";
import { copyField, copyFrom } from "./copy.js";
import { lessonAddress, settingOf } from "./links.js";
import { loadSitting, quizOf, saveSitting } from "./questions.js";

/** @type {(course: Course, questions: Question[], index: number, chosen: number | null | undefined) => ReturnType<typeof h>} */
function questionView(course, questions, index, chosen) {
  const { say } = course;
  const { item, beat, question, options } = questions[index];
  // A link would lead to the answer.
  const setting = { ...settingOf(course, item), isPlain: true };
  const prose = (/** @type {Question["question"]} */ trees) => trees.map((tree) => dress(tree, setting));
  /** @type {(option: number | null, label: Question["question"]) => ReturnType<typeof h>} */
  const choice = (option, label) => {
    const marks = { "data-action": "answer", "data-option": String(option), "aria-pressed": String(option === chosen) };
    return h("button", { type: "button", class: "option", "data-once": true, ...marks }, ...label);
  };
  return h(
    "article",
    { class: "prose quiz" },
    h("h1", { tabindex: -1 }, say("quiz.question", index + 1, questions.length)),
    index === 0 && h("p", { class: "checked" }, say("quiz.about", questions.length)),
    h(
      "div",
      { class: "asked", lang: item.lesson.language ?? course.language },
      h(
        "div",
        { class: "scene" },
        h("p", { class: "tag" }, item.lesson.title),
        ...prose(beat.prose.filter((tree) => !isQuote(tree, "myth") && !isQuote(tree, "rule"))),
      ),
      h("div", { class: "screen" }),
      h(
        "div",
        { class: "prediction", role: "group", "aria-label": say("reader.predict") },
        ...prose(question),
        ...options.map((label, option) => choice(option, lettered(prose(label), option))),
        choice(null, [say("quiz.unsure")]),
        index > 0 && button("back", say("quiz.back"), { class: "quiet" }),
      ),
    ),
  );
}

/** @type {(course: Course, questions: Question[], sitting: Sitting) => ReturnType<typeof h>} */
function resultView(course, questions, { answers, code }) {
  const { say } = course;
  if (!code) {
    const actions = [
      button("finish", say("quiz.finish"), { class: "primary", "data-once": true }),
      button("back", say("quiz.back")),
    ];
    return h(
      "article",
      { class: "prose quiz" },
      h("h1", { tabindex: -1 }, say("course.quiz")),
      h("p", {}, say("quiz.last")),
      h("p", { class: "actions" }, ...actions),
    );
  }
  const review = questions.map((question, index) => {
    const { item, stop, right } = question;
    const link = h("a", { href: lessonAddress(course, item.id, `step-${stop + 1}`) }, say("quiz.review"));
    const answered = answeredView(question, [["handout.yours", answers[index]]], settingOf(course, item));
    return h(
      "li",
      {},
      h("p", { class: "tag" }, item.lesson.title),
      answered,
      answers[index] !== right && h("p", {}, link),
    );
  });
  const score = questions.filter(({ right }, index) => answers[index] === right).length;
  return h(
    "article",
    { class: "prose quiz" },
    h("h1", { tabindex: -1 }, say("quiz.code")),
    h("div", { class: "result-code" }, copyField(say("quiz.code"), code, say)),
    h("p", {}, say("quiz.code.about")),
    h("h2", {}, say("quiz.score", score, questions.length)),
    h("ol", {}, ...review),
    h("details", {}, h("summary", {}, say("quiz.again")), button("again", say("quiz.again.sure"), { class: "danger" })),
  );
}

/** @type {import("./course.js").View} */
export async function showQuiz(main, course) {
  const { questions, scheme } = quizOf(course);
  if (questions.length === 0)
    return void show(
      main,
      h("article", { class: "prose" }, h("h1", {}, course.say("course.quiz")), h("p", {}, course.say("quiz.none"))),
    );
  const stage = (await Stage.prepare(course.language))("figure", () => {});
  stage.element.classList.add("predicting");
  let sitting = loadSitting(course);

  /** @type {(next: Sitting, index: number) => void} */
  function keep(next, index) {
    sitting = next;
    find(document, "#unsaved").hidden = saveSitting(course, sitting);
    ask(index);
    find(main, "h1").focus();
  }

  /** @param {number} index */
  function ask(index) {
    const question = sitting.code ? undefined : questions[index];
    show(
      main,
      question
        ? questionView(course, questions, index, sitting.answers[index])
        : resultView(course, questions, sitting),
      {
        answer: ({ dataset }) =>
          keep(
            { answers: Object.assign([...sitting.answers], { [index]: JSON.parse(`${dataset.option}`) }) },
            index + 1,
          ),
        back: () => keep(sitting, index - 1),
        finish: () => keep({ ...sitting, code: scheme.write(sitting.answers) }, index),
        again: () => keep({ answers: [] }, 0),
        copy: (button) => copyFrom(button, course.say),
      },
    );
    if (!question) return;
    find(main, ".screen").append(stage.element);
    stage.show(question.beat.figure, false);
  }
  ask(sitting.answers.length);
  return stage;
}
