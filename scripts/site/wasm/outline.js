// Moves branches that a rehearsal never took into functions of their own, which can then load later.
//
// A stretch runs from an instruction to the end of its block. Its function takes the locals that it reads, leaves
// those that it changed in globals, and returns the number of the way by which it left.
import { Liveness } from "./liveness.js";
import { children, descendants, isSequence, labelsOf, parse, partsNamed, print, resultsOf } from "./wat.js";

/** @typedef {import("./wat.js").Node} Node */
/** @typedef {{ label: string, results: string[] }} Exit */
/** @typedef {{ name: string, type: string }} Local */

const PLAIN_TYPES = new Set(["i32", "i64", "f32", "f64"]);
const [RETURN, END] = ["$way:return", "$way:end"];

/**
 * @param {Node[]} nodes
 * @param {RegExp} word
 */
const those = (nodes, word) => nodes.filter((node) => word.test(node[0]));

export class Outliner {
  /** @type {Map<string, string>} Names and types. */
  #globals = new Map();
  /** @type {string[]} */
  #functions = [];

  /** @param {Set<Node>} unreached */
  constructor(unreached) {
    this.unreached = unreached;
  }

  /** @param {Node} func is changed */
  trim(func) {
    const liveness = new Liveness(func);
    const blocks = those(descendants([func]), /^block$/);
    const carried = new Map(blocks.map((block) => [labelsOf(block)[0], resultsOf(block)]));
    carried.set(RETURN, resultsOf(func));
    /** @type {(node: Node, parent: Node) => void} */
    const visit = (node, parent) => {
      for (const child of children(node)) {
        if (isSequence(node) && this.unreached.has(child)) {
          const at = node.indexOf(child);
          carried.set(END, resultsOf(parent[0] === "if" && ["then", "else"].includes(node[0]) ? parent : node));
          const call = this.#move(node.slice(at), liveness.after.get(node) ?? 0n, liveness, carried);
          if (call) return void node.splice(at, node.length, ...parse(`(${call.join(" ")})`));
        }
        visit(child, node);
      }
    };
    const declared = func.indexOf(children(func)[0]);
    visit(func, func);
    func.splice(declared, 0, ["local", "$way", "i32"]);
  }

  /** What the module needs beside its trimmed functions. */
  additions() {
    const globals = [...this.#globals].map(([name, type]) => `(global ${name} (mut ${type}) (${type}.const 0))`);
    return [...globals, ...this.#functions].map(parse);
  }

  /**
   * @param {Node[]} stretch
   * @param {bigint} liveAtEnd
   * @param {Liveness} liveness
   * @param {Map<string, string[]>} carried the types that a jump to each label carries
   * @returns {string[] | undefined} the instructions that stand in for the stretch, if it was moved
   */
  #move(stretch, liveAtEnd, liveness, carried) {
    const all = descendants(stretch);
    const labels = waysOut(stretch, all);
    const exits = labels.map((label) => ({ label, results: carried.get(label) ?? [] }));
    const liveAfter = liveness.atLabels(labels) | (labels.includes(END) ? liveAtEnd : 0n);
    const changed = liveness.localsOf(those(all, /^local\.(set|tee)/)) & liveAfter;
    const read = liveness.localsOf(those(all, /^local\.get/));
    const passed = (read | changed) & (liveness.before.get(stretch[0]) ?? 0n);
    const list = (/** @type {bigint} */ set) =>
      liveness.locals.filter(({ bit }) => set & bit).sort((a, b) => a.type.localeCompare(b.type));
    const [inputs, outputs] = [list(passed), list(changed)];

    const types = [...inputs, ...outputs].map(({ type }) => type).concat(exits.flatMap(({ results }) => results));
    if (!types.every((type) => PLAIN_TYPES.has(type)) || exits.some(({ results }) => results.length > 1)) return;
    const size = all.length + 2 * those(all, /^call$/).length;
    const sizeOfCall = 6 + inputs.length + 2 * outputs.length + 3 * exits.length;
    if (size < sizeOfCall) return;

    const name = `$moved${this.#functions.length}`;
    const slots = outputs.map(({ type }, index) => this.#global(`${type}:${index}`, type));
    for (const node of those(all, /^return$/)) node.splice(0, 1, "br", RETURN);
    const others = list(liveness.localsOf(those(all, /^local\./)) & ~passed);
    this.#functions.push(`(func ${name} ${declare("param", inputs)} (result i32) ${declare("local", others)}
      (local $way i32) (block $way:out ${this.#noteWayOut(stretch.map(print).join(" "), exits)})
      ${outputs.map((local, index) => `(global.set ${slots[index]} (local.get ${local.name}))`).join(" ")}
      (local.get $way))`);

    const values = inputs.map((local) => `(local.get ${local.name})`).join(" ");
    return [
      `(local.set $way (call ${name} ${values}))`,
      ...outputs.map((local, index) => `(local.set ${local.name} (global.get ${slots[index]}))`),
      ...this.#leave(exits),
    ];
  }

  /**
   * @param {string} name
   * @param {string} type
   */
  #global(name, type) {
    this.#globals.set(`$handed:${name}`, type);
    return `$handed:${name}`;
  }

  /**
   * Wraps code in a block for each label that it jumps to.
   * @param {string} code
   * @param {Exit[]} exits
   */
  #noteWayOut(code, exits) {
    return exits.reduce((inner, { label, results: [type] }, way) => {
      const block = type
        ? `(global.set ${this.#global(type, type)} (block ${label} (result ${type}) ${inner}))`
        : `(block ${label} ${inner})`;
      return `${block} (local.set $way (i32.const ${way})) (br $way:out)`;
    }, code);
  }

  /**
   * Takes the way out whose number is in `$way`. The first needs no test.
   * @param {Exit[]} exits
   */
  #leave(exits) {
    if (exits.length === 0) return ["(unreachable)"];
    const jumps = exits.map(({ label, results: [type] }, way) => {
      const value = type ? `(global.get ${this.#global(type, type)})` : "";
      const jump = label === END ? value : label === RETURN ? `(return ${value})` : `(br ${label} ${value})`;
      const isTaken = way === 1 ? "(local.get $way)" : `(i32.eq (local.get $way) (i32.const ${way}))`;
      return way === 0 ? jump : `(if ${isTaken} (then ${jump}))`;
    });
    return jumps.reverse();
  }
}

/**
 * @param {Node[]} stretch
 * @param {Node[]} all its instructions
 * @returns {string[]} the labels outside it that it jumps to, led by END if it can run off its end
 */
function waysOut(stretch, all) {
  const own = new Set(those(all, /^(block|loop)$/).flatMap(labelsOf));
  const targets = new Set(those(all, /^br/).flatMap(labelsOf));
  return [
    ...(/^(br|br_table|return|unreachable)$/.test(stretch[stretch.length - 1][0]) ? [] : [END]),
    ...[...targets].filter((label) => !own.has(label)),
    ...(those(all, /^return$/).length > 0 ? [RETURN] : []),
  ];
}

/**
 * @param {string} word
 * @param {Local[]} locals
 */
const declare = (word, locals) => locals.map(({ name, type }) => `(${word} ${name} ${type})`).join(" ");

/**
 * @param {Node} module is changed
 * @param {Set<Node>} unreached
 * @returns {string[]} the functions that ran
 */
export function outlineUnreached(module, unreached) {
  const ran = partsNamed(module, "func").filter((func) => children(func)[0] && !unreached.has(children(func)[0]));
  const outliner = new Outliner(unreached);
  for (const func of ran) outliner.trim(func);
  module.push(...outliner.additions());
  return ran.map(([, name]) => name);
}
