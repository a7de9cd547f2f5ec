// A course's first page.
import { namedIn } from "../lesson/anchor.js";
import { loadProgress } from "../lesson/progress.js";
import { button, find, h, show } from "../lesson/tree.js";
import { addressOf } from "./address.js";
import { contentsOf, lessonAddress } from "./links.js";
import { presentCourse } from "./presenting.js";
import { questionsOf } from "./questions.js";

/** @type {import("./course.js").View} */
export async function showContents(main, course) {
  const { say, items, source, title } = course;
  const progress = loadProgress();
  const open = items.filter(({ key }) => !progress[key]?.done);
  const isNew = items.every(({ key }) => !progress[key]?.reached && !progress[key]?.done);
  const hasQuiz = questionsOf(course).length > 0;
  const onward = open[0]
    ? {
        href: lessonAddress(course, open[0].id),
        label: say(isNew ? "reader.start" : "reader.continue", open[0].lesson.title),
      }
    : { href: addressOf(source, hasQuiz ? "quiz" : "handout"), label: say(hasQuiz ? "course.quiz" : "course.handout") };
  const forHosts = h(
    "section",
    { class: "for-hosts" },
    h("h2", {}, say("course.for-hosts")),
    h("p", {}, say("course.for-hosts.about")),
    h(
      "p",
      { class: "actions" },
      button("present", say("course.present")),
      button("code", say("course.qr")),
      hasQuiz && h("a", { class: "button", href: addressOf(source, "results") }, say("course.tally")),
    ),
    h("div", { class: "code", role: "status" }),
  );
  const view = h(
    "article",
    { class: "prose contents" },
    h("h1", {}, title),
    h(
      "p",
      { class: "start" },
      h("a", { class: "button primary", href: onward.href }, onward.label),
      say("course.progress", items.length - open.length, items.length),
    ),
    ...contentsOf(course),
    forHosts,
  );
  const complain = () => find(main, ".code").replaceChildren(say("page.unloaded"));
  const page = show(main, view, {
    present: () => presentCourse(course, { item: -1, stop: 0 }).catch(complain),
    code: () =>
      import("../deck/room.js").then(async ({ showCode }) => {
        await showCode(find(main, ".code"), new URL(addressOf(source), location.href).href, course);
        find(main, ".code").scrollIntoView({ block: "nearest" });
      }, complain),
    reveal: (link) => namedIn(main, `${link.getAttribute("href")}`)?.scrollIntoView(),
  });
  // A heading's own address would leave the course.
  for (const link of page.querySelectorAll('[data-action="reveal"]'))
    link.addEventListener("click", (event) => event.preventDefault());
  return undefined;
}
