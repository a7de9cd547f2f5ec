// The course page: course.html, a course's own index.html, and workshop.html at a course's address.
/** @import { Say } from "../lesson/lesson.js" */
/** @import { Course, View } from "./course.js" */
import style from "../../style/course.css";
import { LANGUAGES } from "../catalogue.js";
import { guardButtons } from "../hands.js";
import { button, h, show, toDom } from "../lesson/tree.js";
import { keepForOffline } from "../offline.js";
import { write, writeInTab } from "../storage.js";
import { applySavedTheme, currentTheme, takeNextTheme } from "../theme.js";
import { addressOf, builtIn, isOfCourse, readAddress } from "./address.js";
import { showContents } from "./contents.js";
import { showHandout } from "./handout.js";
import { showLesson } from "./lesson.js";
import { loadCourse, loadWords, ROOT } from "./load.js";
import { questionsOf } from "./questions.js";
import { showQuiz } from "./quiz.js";
import { showTally } from "./tally.js";

/** @type {Map<string, View>} */
const VIEWS = new Map([
  ["lesson", showLesson],
  ["quiz", showQuiz],
  ["handout", showHandout],
  ["results", showTally],
]);

const hasOwnCourse = builtIn().textContent !== "null";
const masthead = document.createElement("div");
/** @type {Course | undefined} */
let course;
/** @type {Awaited<ReturnType<View>>} */
let shown;
let turn = 0;

/**
 * @param {{ say: Say, language: string }} words
 * @param {string} view
 */
function showMasthead({ say, language }, view) {
  const link = (/** @type {string} */ to, /** @type {string} */ key) =>
    h("a", { href: addressOf(`${course?.source}`, to), "aria-current": to === view && "page" }, say(key));
  const quiz = course && questionsOf(course).length > 0 && link("quiz", "course.quiz");
  const links = course?.contents.length
    ? [link("", "course.contents"), quiz, link("handout", "course.handout")]
    : [h("a", { href: `${ROOT}${language}/lessons/` }, say("site.lessons"))];
  const next = LANGUAGES[(LANGUAGES.indexOf(language) + 1) % LANGUAGES.length];
  const header = h(
    "header",
    { class: "masthead" },
    h("a", { class: "brand", href: course ? addressOf(course.source) : `${ROOT}${language}/` }, "Offset Lab"),
    h(
      "nav",
      { class: "sections", "aria-label": say("course.nav") },
      ...links,
      h("a", { href: STANDALONE ? "#play" : `${ROOT}#play` }, say("site.playground")),
    ),
    button("language", `${new Intl.DisplayNames(next, { type: "language" }).of(next)}`, { class: "quiet", lang: next }),
    button("theme", say(`page.theme.${currentTheme()}`), { class: "quiet" }),
  );
  document.documentElement.lang = language;
  document.title = `${course?.title ?? say("build.title")} · Offset Lab`;
  show(masthead, header, {
    theme: (button) => button.replaceChildren(say(`page.theme.${takeNextTheme()}`)),
    language() {
      writeInTab("course-language", next);
      write("language", next);
      course = undefined;
      route();
    },
  });
}

async function route() {
  if (location.hash === "") history.replaceState(null, "", hasOwnCourse ? "#course" : "#build");
  const [mine, { source, view }] = [++turn, readAddress(location.hash)];
  const main = Object.assign(document.createElement("main"), { tabIndex: -1 });
  const loading = source === "build" ? undefined : source === course?.source ? course : loadCourse(source);
  const [outcome] = await Promise.allSettled([loading]);
  const loaded = outcome.status === "fulfilled" ? outcome.value : undefined;
  const words = loaded ?? (await loadWords());
  if (mine !== turn) return;
  course = loaded;
  shown?.close();
  showMasthead(words, view);
  const unsaved = h(
    "p",
    { id: "unsaved", class: "refusal", role: "status", hidden: true },
    words.say("reader.unsaved"),
  );
  document.body.replaceChildren(masthead, toDom(unsaved), main);
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
  shown = undefined;
  try {
    if (outcome.status === "rejected") throw outcome.reason;
    const isExercise = course?.contents.length === 0;
    const opened = course
      ? await (isExercise ? showLesson : (VIEWS.get(view) ?? showContents))(main, course)
      : await (await import("./builder.js")).showBuilder(main, words);
    if (mine === turn) shown = opened;
    else opened?.close();
  } catch (error) {
    const refusal = h("p", { class: "refusal", role: "alert" }, /** @type {Error} */ (error).message);
    show(main, h("article", { class: "prose" }, h("h1", {}, words.say("course.unloaded")), refusal));
  }
}

const sheet = new CSSStyleSheet();
sheet.replaceSync(style);
document.adoptedStyleSheets = [sheet];
applySavedTheme();
guardButtons(document.body);
addEventListener("hashchange", () => (isOfCourse(location.hash) || !STANDALONE) && route());
await route();
if (!STANDALONE && !hasOwnCourse) keepForOffline(ROOT);
