// Orders functions so that gzip, which looks back only 32 kB, finds what they have in common.
import { children } from "./wat.js";

/** @typedef {import("./wat.js").Node} Node */

/** How many instructions in a row make a phrase. */
const PHRASE = 3;
/** How much less a phrase counts with each instruction since it last stood. */
const FADING = 1 - 1 / 4000;

/**
 * @param {Node} node
 * @returns {string[]} its instructions, as the binary format orders them
 */
const instructionsOf = (node) => [
  ...children(node).flatMap(instructionsOf),
  node.filter((part) => !Array.isArray(part)).join(" "),
];

/**
 * Each function is followed by the one that repeats the largest share of what came lately.
 * @param {Node[]} functions
 * @returns {Node[]}
 */
export function orderBySimilarity(functions) {
  /** @type {Map<string, { holders: number, lastSeen: number }>} */
  const phrases = new Map();
  const waiting = new Set(
    functions.map((func) => {
      const code = instructionsOf(func);
      const own = [...new Set(code.slice(0, -1).map((_, at) => code.slice(at, at + PHRASE).join()))].map((text) => {
        const phrase = phrases.get(text) ?? { holders: 0, lastSeen: 0 };
        phrases.set(text, phrase);
        phrase.holders++;
        return phrase;
      });
      return { func, own, length: code.length };
    }),
  );
  for (const item of waiting) item.own = item.own.filter(({ holders }) => holders > 1);
  const ordered = [];
  // Weights grow rather than fade, which comes to the same.
  let weight = 1;
  while (waiting.size > 0) {
    const scored = [...waiting].map((item) => ({
      item,
      score: item.own.reduce((sum, { holders, lastSeen }) => sum + lastSeen / Math.sqrt(holders), 0) / item.length,
    }));
    const { item } = scored.reduce((best, next) => (next.score > best.score ? next : best));
    waiting.delete(item);
    weight /= FADING ** item.length;
    for (const phrase of item.own) phrase.lastSeen = weight;
    ordered.push(item.func);
  }
  return ordered;
}
