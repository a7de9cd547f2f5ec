// A reader's place in one lesson: how two of them become one, and how an address names a stop.
/** @import { Place } from "./lesson.js" */

/** @returns {Place} */
export const firstPlace = () => ({ reached: 0, answers: {}, done: false });

/**
 * @param {Place} place
 * @param {(string | undefined)[]} scripts
 * @returns {Place} with each of them that is not its work as an attempt
 */
export function withAttempts(place, scripts) {
  const attempts = [...new Set(scripts)].flatMap((script) => (script && script !== place.work ? [script] : []));
  return { ...place, attempts: attempts.length > 0 ? attempts : undefined };
}

/** @param {Place} place */
export const scriptsOf = ({ attempts = [], work }) => [...attempts, work];

/**
 * All that either has. Where they differ `first` has its way, and the other's work becomes an attempt.
 * @param {Place} first
 * @param {Place} second
 */
export function join(first, second) {
  const place = {
    reached: Math.max(first.reached, second.reached),
    answers: { ...second.answers, ...first.answers },
    done: first.done || second.done,
    work: first.work ?? second.work,
  };
  return withAttempts(place, [first, second].flatMap(scriptsOf));
}

/**
 * Carries over to `stored` only what one tab has changed, so that it undoes nothing of another's.
 * @param {Place} stored
 * @param {Place} before the tab's place when it last saved
 * @param {Place} now
 */
export function carryOver(stored, before, now) {
  const answers = { ...stored.answers };
  for (const stop of Object.keys({ ...before.answers, ...now.answers }).map(Number)) {
    if (stop in answers && answers[stop] !== before.answers[stop]) continue;
    if (stop in now.answers) answers[stop] = now.answers[stop];
    else delete answers[stop];
  }
  const hasStartedOver = now.reached < before.reached;
  const hasWorked = now.work !== before.work;
  const place = {
    reached: hasStartedOver ? now.reached : Math.max(stored.reached, now.reached),
    answers,
    done: stored.done || now.done,
    work: hasWorked ? now.work : stored.work,
  };
  const kept = scriptsOf(stored).filter((script) => !hasWorked || script !== before.work);
  const setAside = (now.attempts ?? []).filter((script) => !before.attempts?.includes(script));
  return withAttempts(place, [...kept, ...setAside]);
}

/** @param {number} stop */
export const hashOf = (stop) => (stop > 0 ? `#step-${stop + 1}` : "");

/** @param {string} hash */
export function stopIn(hash) {
  const step = Number(hash.match(/^#step-(\d+)$/)?.[1]);
  return step > 0 ? step - 1 : undefined;
}
