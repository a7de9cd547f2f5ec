// A lesson that is built in the browser: an author's own, an embedded one, or one in workshop.html.
/** @import { Lesson } from "./lesson.js" */
/** @import { Surroundings } from "./player.js" */
/** @import { Setting } from "./view.js" */
import { chooseLanguage, loadCatalogue } from "../catalogue.js";
import { Player } from "./player.js";
import { toDom } from "./tree.js";
import { lessonView, planOf } from "./view.js";
import { wordsOf } from "./words.js";

/**
 * @param {Pick<Element, "replaceChildren">} host
 * @param {Lesson} lesson
 * @param {Omit<Setting & Surroundings, "say">} around the lesson's own language comes before the one given here
 */
export async function mountLesson(host, lesson, around) {
  const language = chooseLanguage([lesson.language, around.language]);
  const setting = { ...around, language, slugs: SITE_LESSONS.slugs, say: wordsOf(await loadCatalogue(language)) };
  const root = /** @type {HTMLElement} */ (toDom(lessonView(lesson, setting)));
  host.replaceChildren(root);
  return new Player(root, planOf(lesson), setting);
}
