// Presents a course, and keeps the page's address at the part that the room sees.
/** @import { Spot } from "../deck/deck.js" */
/** @import { Course } from "./course.js" */
import { addressOf } from "./address.js";
import { contentsOf } from "./links.js";
import { questionsOf } from "./questions.js";

/**
 * @param {Course} course
 * @param {Spot} from
 */
export async function presentCourse(course, from) {
  const { present } = await import("../deck/deck.js");
  const { source, items, title, contents, language, root } = course;
  const hasQuiz = questionsOf(course).length > 0;
  const hashOf = (/** @type {Spot} */ { item, stop }) =>
    item in items
      ? addressOf(source, "lesson", items[item].id, `step-${stop + 1}`)
      : addressOf(source, item > 0 && hasQuiz ? "quiz" : "");
  await present({
    lessons: items.map(({ lesson }) => lesson),
    from,
    language,
    root,
    course: contents.length > 0 ? { title, hasQuiz, notes: contentsOf(course) } : undefined,
    addressOf: (spot) => new URL(hashOf(spot), location.href).href,
    // After the last slide the host wants the room's results, and not the quiz.
    onMove: (spot) =>
      history.replaceState(
        null,
        "",
        spot.item === items.length && hasQuiz ? addressOf(source, "results") : hashOf(spot),
      ),
  });
  dispatchEvent(new HashChangeEvent("hashchange"));
}
