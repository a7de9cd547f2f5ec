// Which locals of a function may still be read, at each of its instructions.
import { children, labelsOf, partsNamed } from "./wat.js";

/** @typedef {import("./wat.js").Node} Node */

/** A set of locals is a bigint, with a bit for each. */
export class Liveness {
  /** @type {Map<Node, bigint>} */
  before = new Map();
  /** @type {Map<Node, bigint>} */
  after = new Map();
  /** @type {Map<string, bigint>} */
  atLabel = new Map();

  /** @param {Node} func */
  constructor(func) {
    const declared = [...partsNamed(func, "param"), ...partsNamed(func, "local")];
    /** @type {{ name: string, type: string, bit: bigint }[]} */
    this.locals = declared.map(([, name, type], index) => ({ name, type, bit: 1n << BigInt(index) }));
    this.bits = new Map(this.locals.map(({ name, bit }) => [name, bit]));
    this.#visit(func, 0n);
  }

  /** @param {Node[]} accesses gets, sets and tees */
  localsOf(accesses) {
    return accesses.reduce((set, [, name]) => set | (this.bits.get(name) ?? 0n), 0n);
  }

  /** @param {string[]} labels */
  atLabels(labels) {
    return labels.reduce((set, label) => set | (this.atLabel.get(label) ?? 0n), 0n);
  }

  /**
   * @param {Node} node
   * @param {bigint} after
   * @returns {bigint}
   */
  #visit(node, after) {
    const before = this.#liveBefore(node, after);
    this.after.set(node, after);
    this.before.set(node, before);
    return before;
  }

  /**
   * @param {Node} node
   * @param {bigint} after
   * @returns {bigint}
   */
  #liveBefore(node, after) {
    const through = (/** @type {bigint} */ end) =>
      children(node).reduceRight((/** @type {bigint} */ live, child) => this.#visit(child, live), end);
    switch (node[0]) {
      case "local.get":
        return after | this.localsOf([node]);
      case "local.set":
      case "local.tee":
        return through(after & ~this.localsOf([node]));
      case "block":
        this.atLabel.set(labelsOf(node)[0], after);
        return through(after);
      case "loop":
        for (;;) {
          const [assumed, live] = [this.atLabels(labelsOf(node)), through(after)];
          if ((live | assumed) === assumed) return live;
          this.atLabel.set(labelsOf(node)[0], live | assumed);
        }
      case "if": {
        const [condition, then, otherwise] = children(node);
        return this.#visit(condition, this.#visit(then, after) | (otherwise ? this.#visit(otherwise, after) : after));
      }
      case "br":
      case "br_table":
        return through(this.atLabels(labelsOf(node)));
      case "br_if":
        return through(after | this.atLabels(labelsOf(node)));
      case "return":
      case "unreachable":
        return through(0n);
      default:
        return through(after);
    }
  }
}
