// WebAssembly's folded text format, as wasm-dis prints it, held as nested arrays.

/** @typedef {any[]} Node a word, followed by words and nodes */

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|;;.*|[()]|[^\s()]+/g;
const SEQUENCES = new Set(["func", "block", "loop", "then", "else"]);
const DECLARATIONS = new Set(["type", "param", "result", "local"]);

/**
 * @param {string} text
 * @returns {Node}
 */
export function parse(text) {
  /** @type {Node[]} */
  const open = [[]];
  for (const [token] of text.matchAll(TOKEN)) {
    if (token === "(") open.push([]);
    else if (!token.startsWith(";;")) {
      const item = token === ")" ? open.pop() : token;
      open[open.length - 1].push(item);
    }
  }
  return open[0][0];
}

/**
 * @param {Node | string} node
 * @returns {string}
 */
export const print = (node) => (Array.isArray(node) ? `(${node.map(print).join(" ")})` : node);

/**
 * @param {Node} node
 * @param {string} word
 * @returns {Node[]}
 */
export const partsNamed = (node, word) => node.filter((part) => Array.isArray(part) && part[0] === word);

/**
 * @param {Node} node
 * @returns {Node[]} the instructions right inside it, in the order in which they run
 */
export const children = (node) => node.filter((part) => Array.isArray(part) && !DECLARATIONS.has(part[0]));

/**
 * @param {Node[]} nodes
 * @returns {Node[]} they and all instructions inside them
 */
export const descendants = (nodes) => nodes.flatMap((node) => [node, ...descendants(children(node))]);

/** @param {Node} node */
export const isSequence = (node) => SEQUENCES.has(node[0]);

/**
 * @param {Node} node a block, a loop or a branch
 * @returns {string[]} the labels that it defines or jumps to
 */
export const labelsOf = (node) => node.slice(1).filter((part) => typeof part === "string");

/**
 * @param {Node} node
 * @returns {string[]}
 */
export const resultsOf = (node) => partsNamed(node, "result").flatMap((result) => result.slice(1));
