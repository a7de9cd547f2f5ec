import { loadCatalogue } from "../catalogue.js";
import { presentLesson } from "../deck/start.js";
import { compileLesson, readSource } from "./files.js";
import { mountLesson } from "./mount.js";
import { h, toDom } from "./tree.js";
import { wordsOf } from "./words.js";

/**
 * Plays a lesson from the user's disk. If it is wrong, this rejects and leaves `host` as it was.
 * @param {File[]} files
 * @param {Parameters<typeof mountLesson>[0]} host
 * @param {Parameters<typeof mountLesson>[2] & { say: import("./lesson.js").Say }} around
 */
export async function openOwn(files, host, around) {
  const catalogue = await loadCatalogue(around.language).catch(() => undefined);
  if (!catalogue) throw new Error(around.say("page.unloaded"));
  const say = wordsOf(catalogue);
  const sources = await Promise.all(files.map((file) => readSource(file, say)));
  const lesson = await compileLesson(sources, around.language, say);
  return mountLesson(host, lesson, { ...around, present: (stop) => presentLesson(lesson, stop, around) });
}

/**
 * Says above what `host` shows why a file did not open.
 * @param {Element} host
 * @param {Error} error
 */
export function complainIn(host, { message }) {
  host.querySelector(":scope > .refusal")?.remove();
  host.prepend(toDom(h("p", { class: "refusal", role: "alert" }, message)));
  host.firstElementChild?.scrollIntoView({ block: "center" });
}
