// How far the reader has come in each lesson. It stays in this browser.
/** @import { Place } from "./lesson.js" */
import { read, write } from "../storage.js";

const KEY = "progress";
const FORMAT = "offset-lab-progress";
const VERSION = 1;

/** @typedef {Record<string, Place>} Progress by slug */

/** @param {any} place */
const isPlace = (place) =>
  Number.isInteger(place?.reached) &&
  place.reached >= 0 &&
  typeof place.done === "boolean" &&
  place.answers?.constructor === Object &&
  Object.values(place.answers).every(Number.isInteger) &&
  ["string", "undefined"].includes(typeof place.work);

/**
 * @param {string} text as `spellProgress` writes it
 * @returns {Progress | undefined} nothing if it is damaged or of a newer format
 */
export function parseProgress(text) {
  try {
    const { format, version, lessons } = JSON.parse(text);
    const isKnown = format === FORMAT && version === VERSION && lessons.constructor === Object;
    return isKnown && Object.values(lessons).every(isPlace) ? lessons : undefined;
  } catch {
    return undefined;
  }
}

/** @param {Progress} lessons */
export const spellProgress = (lessons) => JSON.stringify({ format: FORMAT, version: VERSION, lessons });

/** @type {Progress | undefined} What could not be stored lasts as long as the page. */
let unstored;

/** @returns {Progress} */
export function loadProgress() {
  const text = read(KEY);
  const stored = text ? parseProgress(text) : {};
  if (text && !stored) write(`${KEY}.unreadable`, text);
  return unstored ?? stored ?? {};
}

/**
 * @param {Progress} progress
 * @returns {boolean} whether it was stored
 */
export function saveProgress(progress) {
  unstored = write(KEY, spellProgress(progress)) ? undefined : progress;
  return !unstored;
}

/**
 * Reads before it writes, since another tab may be in another lesson.
 * @param {string} slug
 * @param {Place} place
 */
export function savePlace(slug, place) {
  const progress = loadProgress();
  return saveProgress({ ...progress, [slug]: { ...place, done: place.done || Boolean(progress[slug]?.done) } });
}

/** @param {Progress} progress */
export const mergeProgress = (progress) => saveProgress({ ...progress, ...loadProgress() });
