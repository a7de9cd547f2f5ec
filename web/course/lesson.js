// A lesson or an exercise inside a course.
import { namedIn } from "../lesson/anchor.js";
import { mountLesson } from "../lesson/mount.js";
import { stopIn } from "../lesson/place.js";
import { holdPlace } from "../lesson/progress.js";
import { find, h, toDom } from "../lesson/tree.js";
import { addressOf, readAddress } from "./address.js";
import { showContents } from "./contents.js";
import { lessonAddress, settingOf } from "./links.js";
import { presentCourse } from "./presenting.js";
import { questionsOf } from "./questions.js";

/**
 * @param {import("./course.js").Course} course
 * @param {number} index
 */
function framing(course, index) {
  const { say, items, source, title } = course;
  const [next, last] = [items.at(index + 1), questionsOf(course).length > 0 ? "quiz" : "handout"];
  const href = next ? lessonAddress(course, next.id) : addressOf(source, last);
  const name = next?.lesson.title ?? say(last === "quiz" ? "course.quiz" : "course.handout");
  const { checked } = items[index];
  return {
    above: h(
      "p",
      { class: "tag" },
      h("a", { href: addressOf(source) }, title),
      ` · ${say("course.number", index + 1, items.length)}`,
    ),
    below: h(
      "div",
      {},
      h("a", { class: "onward", href }, h("small", {}, say("course.next")), name),
      checked ? h("p", { class: "checked" }, checked) : undefined,
    ),
  };
}

/** @type {import("./course.js").View} */
export async function showLesson(main, course) {
  const { item: id, anchor } = readAddress(location.hash);
  // An exercise that came by a link stands alone.
  const isAlone = course.contents.length === 0;
  const index = isAlone ? 0 : course.items.findIndex((item) => item.id === id);
  const item = course.items[index];
  if (!item) {
    await showContents(main, course);
    main.prepend(toDom(h("p", { class: "refusal", role: "alert" }, course.say("course.no-item"))));
    return undefined;
  }
  const { place, savePlace } = holdPlace(item.key);
  main.className = "wide";
  const stop = stopIn(`#${anchor}`);
  const player = await mountLesson(main, item.lesson, {
    ...settingOf(course, item),
    ...(isAlone ? {} : framing(course, index)),
    place,
    stop,
    onMove(place, stop) {
      find(document, "#unsaved").hidden = savePlace(place);
      const address = lessonAddress(course, item.id, stop > 0 ? `step-${stop + 1}` : "");
      if (!isAlone && main.isConnected && address !== location.hash) history.replaceState(null, "", address);
    },
    openPlayground: async (link) => location.assign(await link(STANDALONE ? location.href : course.root)),
    present: (stop) => presentCourse(course, { item: index, stop }),
  });
  const heading = anchor && namedIn(main, `#${anchor}`);
  // The live figure changes the page's height as it comes.
  if (heading) player.ready.then(() => heading.isConnected && player.reveal(heading));
  else if (stop) player.scroll();
  return player;
}
