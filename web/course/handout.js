// What a reader takes home: each lesson's key figure, its rule and its myths, with their own answers.
/** @import { Lesson } from "../lesson/lesson.js" */
/** @import { Tree } from "../lesson/tree.js" */
import { loadProgress } from "../lesson/progress.js";
import { dress, isQuote } from "../lesson/prose.js";
import { Stage } from "../lesson/stage.js";
import { button, h, show } from "../lesson/tree.js";
import { answeredView } from "./answers.js";
import { settingOf } from "./links.js";
import { loadSitting, questionsOf } from "./questions.js";

/**
 * The part with the rule. Without one it is the last that answers a prediction, whose prose then stands for the rule.
 * @param {Lesson} lesson
 */
function keyPartOf({ beats, goal }) {
  const ruled = beats.find(({ prose }) => prose.some((tree) => isQuote(tree, "rule")));
  return ruled ?? beats.findLast((_, stop) => beats[stop - 1]?.prediction) ?? beats.at(-1) ?? goal;
}

/** @type {import("./course.js").View} */
export async function showHandout(main, course) {
  const { say, items, title, language } = course;
  const makeStage = await Stage.prepare(language);
  const [progress, questions, sitting] = [loadProgress(), questionsOf(course), loadSitting(course)];
  const sections = items.map((item, index) => {
    const { introduction, beats, goal, closing } = item.lesson;
    const [setting, place] = [{ ...settingOf(course, item), isPlain: true }, progress[item.key]];
    const prose = (/** @type {Tree[]} */ trees) => trees.map((tree) => dress(tree, setting));
    const all = [...introduction, ...beats.flatMap((beat) => beat.prose), ...(goal?.solution.prose ?? []), ...closing];
    const rules = all.filter((tree) => isQuote(tree, "rule"));
    const gist =
      rules.length > 0 ? rules : (keyPartOf(item.lesson)?.prose.filter((tree) => !isQuote(tree, "myth")) ?? []);
    const answers = beats.map(({ prediction }, stop) => {
      const inQuiz = sitting.code
        ? sitting.answers[questions.findIndex((it) => it.item === item && it.stop === stop)]
        : undefined;
      return (
        prediction &&
        answeredView(
          prediction,
          [
            ["handout.yours", place?.answers[stop]],
            ["handout.in-quiz", inQuiz],
          ],
          setting,
        )
      );
    });
    const start = goal?.figure.script ?? "";
    const work = place?.work?.startsWith(start) ? place.work.slice(start.length) : place?.work;
    const label = [say("handout.script"), ...(place?.done ? [say("handout.solved")] : [])].join(" · ");
    return h(
      "section",
      { lang: item.lesson.language ?? language },
      h("div", { class: "key" }, h("h2", {}, `${index + 1}. ${item.lesson.title}`), h("div", { class: "screen" })),
      ...prose([...gist, ...all.filter((tree) => isQuote(tree, "myth"))]),
      beats.length === 0 && goal ? h("ul", {}, ...goal.checks.map((check) => h("li", {}, ...prose(check)))) : undefined,
      ...answers,
      work ? h("div", { class: "answered" }, h("p", {}, label), h("pre", {}, h("code", {}, work.trim()))) : undefined,
    );
  });
  const top = h(
    "p",
    { class: "start" },
    button("print", say("handout.print"), { class: "primary" }),
    say("handout.about"),
  );
  show(main, h("article", { class: "prose handout" }, h("h1", {}, title), top, ...sections), { print: () => print() });
  const stages = [...main.querySelectorAll(".screen")].map((screen, index) => {
    const stage = makeStage("figure", () => {});
    stage.element.classList.add("printed");
    screen.append(stage.element);
    stage.show(keyPartOf(items[index].lesson)?.figure ?? { script: "", from: 0 }, false);
    return stage;
  });
  return {
    close() {
      for (const stage of stages) stage.close();
    },
  };
}
