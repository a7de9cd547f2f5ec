// The way into a presentation, whose code is fetched only then.
/** @import { Lesson } from "../lesson/lesson.js" */

/**
 * @param {Lesson} lesson
 * @param {number} stop
 * @param {{ language: string, root: string }} setting
 * @param {(stop: number) => string} [addressOf] a lesson from the host's disk has none
 * @returns {Promise<number>} the stop at which the host has left
 */
export async function presentLesson(lesson, stop, { language, root }, addressOf) {
  const { present } = await import("./deck.js");
  const from = { item: 0, stop };
  return (await present({ lessons: [lesson], from, language, root, addressOf: ({ stop }) => addressOf?.(stop) })).stop;
}
