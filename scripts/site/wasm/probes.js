// Marks the places where a function's code may stop being reached, so that a rehearsal can tell which were.
import { children, descendants, isSequence, partsNamed } from "./wat.js";

/** @typedef {import("./wat.js").Node} Node */

const JUMPS = /^(br|return|unreachable)/;

/**
 * @param {Node} module
 * @returns {Node[]} each instruction that begins a function or an arm, or follows one that may jump
 */
export function findPlaces(module) {
  return descendants(partsNamed(module, "func"))
    .filter(isSequence)
    .flatMap((sequence) =>
      children(sequence).filter((_, index, all) =>
        index === 0
          ? !["block", "loop"].includes(sequence[0])
          : descendants([all[index - 1]]).some(([word]) => JUMPS.test(word)),
      ),
    );
}

/**
 * @param {Node} module
 * @param {Node[]} places
 * @returns {Node} a copy that sets its exported global `reached:N` on coming to place N
 */
export function withProbes(module, places) {
  const numbers = new Map(places.map((place, number) => [place, number]));
  /** @type {(node: Node) => Node} */
  const copy = (node) =>
    node.flatMap((part) => {
      if (!Array.isArray(part)) return [part];
      const probe = numbers.has(part) ? [["global.set", `$reached${numbers.get(part)}`, ["i32.const", "1"]]] : [];
      return [...probe, copy(part)];
    });
  const globals = places.map((_, n) => `(global $reached${n} (export "reached:${n}") (mut i32) (i32.const 0))`);
  return [...copy(module), ...globals];
}
