// How far the reader has come in each lesson. It stays in this browser.
/** @import { Place } from "./lesson.js" */
import { askToPersist, read, write } from "../storage.js";
import { carryOver, firstPlace, join, scriptsOf, withAttempts } from "./place.js";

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
  ["string", "undefined"].includes(typeof place.work) &&
  (place.attempts ?? []).every((/** @type {unknown} */ script) => typeof script === "string");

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

/**
 * @param {Progress} first has its way where the two differ
 * @param {Progress} second
 * @returns {Progress}
 */
function joinAll(first, second) {
  const all = new Map(Object.entries(first));
  for (const [slug, place] of Object.entries(second)) all.set(slug, join(all.get(slug) ?? place, place));
  return Object.fromEntries(all);
}

/** @type {Progress | undefined} What could not be stored lasts as long as the page. */
let unstored;

/** @returns {Progress} */
export function loadProgress() {
  const text = read(KEY);
  const stored = text ? parseProgress(text) : {};
  if (text && !stored) write(`${KEY}.unreadable`, text);
  return joinAll(unstored ?? {}, stored ?? {});
}

/**
 * @param {Progress} progress
 * @returns {boolean} whether it was stored
 */
function save(progress) {
  unstored = write(KEY, spellProgress(progress)) ? undefined : progress;
  // Firefox asks the reader, so this waits until there is something to lose.
  if (Object.values(progress).some(({ reached, done }) => reached > 0 || done)) askToPersist();
  return !unstored;
}

/**
 * Adds to what is stored, and takes nothing from it.
 * @param {Progress} progress
 * @returns {boolean} whether it was stored
 */
export const mergeProgress = (progress) => save(joinAll(loadProgress(), progress));

export const clearProgress = () => save({});

/**
 * One tab's hold on a lesson that others may have open too.
 * @param {string} slug
 */
export function holdPlace(slug) {
  let before = loadProgress()[slug] ?? firstPlace();
  return {
    place: structuredClone(before),
    /**
     * @param {Place} place gets the scripts of the other tabs as attempts
     * @returns {boolean} whether it was stored
     */
    savePlace(place) {
      const progress = loadProgress();
      const merged = carryOver(progress[slug] ?? before, before, place);
      before = structuredClone(Object.assign(place, withAttempts(place, scriptsOf(merged))));
      return save({ ...progress, [slug]: merged });
    },
  };
}
