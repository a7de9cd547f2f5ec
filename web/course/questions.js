// Draws the exit quiz from a course's predictions, and keeps a reader's answers to it.
/** @import { Beat } from "../lesson/lesson.js" */
/** @import { Course, Item } from "./course.js" */
import { read, write } from "../storage.js";
import { schemeOf } from "./result-code.js";

/** Unless the course file says otherwise. */
const MOST_QUESTIONS = 10;

/** @typedef {{ item: Item, stop: number, beat: Beat } & NonNullable<Beat["prediction"]>} Question */

/**
 * Every lesson gives its first prediction before any gives a second. Where not all fit, they are evenly spread.
 * @param {Pick<Course, "items" | "quiz">} course
 * @returns {Question[]} in the course's order
 */
export function questionsOf({ items, quiz }) {
  const byLesson = items.map((item) =>
    item.lesson.beats.flatMap((beat, stop) => (beat.prediction ? [{ item, stop, beat, ...beat.prediction }] : [])),
  );
  const drawn = new Set();
  for (let round = 0; byLesson.some((questions) => round in questions); round++) {
    const offered = byLesson.flatMap((questions) => questions[round] ?? []);
    const count = Math.min(offered.length, (quiz ?? MOST_QUESTIONS) - drawn.size);
    for (let index = 0; index < count; index++) drawn.add(offered[Math.floor((index * offered.length) / count)]);
  }
  return byLesson.flat().filter((question) => drawn.has(question));
}

/**
 * It is the same in every language, and changes with whatever would change an answer's meaning.
 * @param {Course} course
 */
export function quizOf(course) {
  const questions = questionsOf(course);
  const outline = questions.map(({ item, stop, options, right }) => [item.id, stop, options.length, right]);
  const scheme = schemeOf(
    JSON.stringify([course.id, outline]),
    questions.map(({ options }) => options.length),
  );
  return { questions, scheme };
}

/** @typedef {{ answers: (number | null)[], code?: string }} Sitting null is "I do not know" */

/** @type {Map<string, string>} What could not be stored lasts as long as the page. */
const unstored = new Map();

/** @type {(course: Course, name: string) => string} */
export const storageKey = (course, name) => `${name}.${quizOf(course).scheme.tag}.${course.id}`;

/** @type {(course: Course) => Sitting} */
export function loadSitting(course) {
  const key = storageKey(course, "quiz");
  try {
    const sitting = JSON.parse(unstored.get(key) ?? read(key) ?? "");
    return Array.isArray(sitting.answers) ? sitting : { answers: [] };
  } catch {
    return { answers: [] };
  }
}

/** @type {(course: Course, sitting: Sitting) => boolean} Says whether it was stored. */
export function saveSitting(course, sitting) {
  const [key, text] = [storageKey(course, "quiz"), JSON.stringify(sitting)];
  if (write(key, text)) unstored.delete(key);
  else unstored.set(key, text);
  return !unstored.has(key);
}
