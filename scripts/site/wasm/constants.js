// A module's data, constant by constant.
import { number, Reader } from "./binary.js";
import { descendants } from "./wat.js";

/** @typedef {{ address: number, bytes: Buffer }} Constant */
/** @typedef {import("./wat.js").Node} Node */

const SOURCE_PATH = /^[\w./+-]+\.rs\0$/;
const TEXT = /^[ -~]{4,}$/;
/** Code may name a table by an address before it, having folded a subtraction from the index into it. */
const BIAS = 32;

const endOf = (/** @type {Constant} */ { address, bytes }) => address + bytes.length;

/**
 * @param {Buffer} body a data section
 * @returns {Constant[]} by address
 */
export function readConstants(body) {
  const reader = new Reader(body);
  const constants = reader.list(() => {
    const [, , address] = [reader.number(), reader.number(), reader.number(), reader.number()];
    return { address, bytes: reader.block() };
  });
  return constants.sort((a, b) => a.address - b.address);
}

/**
 * @param {Constant[]} constants
 * @returns {Constant} all of them, with zeros in between
 */
export function spread(constants) {
  const [{ address }] = constants;
  const bytes = Buffer.alloc(endOf(constants[constants.length - 1]) - address);
  for (const constant of constants) constant.bytes.copy(bytes, constant.address - address);
  return { address, bytes };
}

/**
 * @param {Constant[]} constants
 * @returns {Buffer} a data section with one segment
 */
export function joinConstants(constants) {
  const { address, bytes } = spread(constants);
  // The address is a signed number, so a further byte keeps its top bit clear.
  const signed = [...number(address)].map((byte) => byte | 128).concat(0);
  return Buffer.concat([Buffer.from([1, 0, 0x41, ...signed, 0x0b]), number(bytes.length), bytes]);
}

/**
 * Blanks the source locations that only a panic's message would show: a path's address and length, a line, a column.
 * @param {Constant[]} constants are changed
 */
export function blankLocations(constants) {
  const paths = new Map();
  for (const { address, bytes } of constants) {
    for (const { 0: text, index } of bytes.toString("latin1").matchAll(/[^\0]+\0/g)) {
      if (SOURCE_PATH.test(text)) paths.set(address + index, bytes.subarray(index, index + text.length));
    }
  }
  for (const { bytes } of constants.filter(({ bytes }) => bytes.length === 16)) {
    const path = paths.get(bytes.readUInt32LE(0));
    if (path?.length === bytes.readUInt32LE(4) + 1) for (const blank of [path, bytes]) blank.fill(0);
  }
}

/**
 * @param {Node[]} code
 * @returns {number[]} every number in it that could be an address
 */
function numbersIn(code) {
  return descendants(code).flatMap(([word, ...operands]) => {
    if (word === "i64.const") return [BigInt(operands[0]) & 0xffffffffn, BigInt(operands[0]) >> 32n].map(Number);
    if (/^(i32|v128)\.const/.test(word)) return operands.map(Number).filter(Number.isInteger);
    return operands
      .filter((part) => typeof part === "string" && part.startsWith("offset="))
      .map((part) => Number(part.slice(7)));
  });
}

/** @param {Constant} constant */
function pointersIn({ address, bytes }) {
  const pointers = [];
  for (let at = -address & 3; at + 4 <= bytes.length; at += 4) pointers.push(bytes.readUInt32LE(at));
  return pointers;
}

/**
 * Finds the constants that the early code cannot reach. In doubt, a constant counts as reached.
 * @param {Constant[]} constants
 * @param {Node[]} early
 * @param {Node[]} late
 * @returns {Set<Constant>}
 */
export function findLateConstants(constants, early, late) {
  /** @type {Map<number, Constant>} */
  const holders = new Map(constants.flatMap((item) => [...item.bytes.keys()].map((at) => [item.address + at, item])));
  const named = new Set([...numbersIn(late), ...constants.flatMap(pointersIn)]);
  const inEarlyCode = new Set(numbersIn(early));
  const reached = new Set(
    constants.filter(({ address, bytes }) => {
      if (TEXT.test(bytes.toString("latin1"))) return bytes.some((_, at) => inEarlyCode.has(address + at));
      const near = Array.from({ length: BIAS + bytes.length + 1 }, (_, at) => address - BIAS + at);
      return !named.has(address) || near.some((at) => inEarlyCode.has(at));
    }),
  );
  for (const constant of reached) {
    for (const holder of pointersIn(constant).flatMap((pointer) => holders.get(pointer) ?? [])) reached.add(holder);
  }
  return new Set(constants.filter((constant) => !reached.has(constant)));
}

/**
 * @param {Constant[]} constants
 * @param {Set<Constant>} chosen
 * @returns {Constant[]} the chosen ones, each run of them as one
 */
export function joinNeighbours(constants, chosen) {
  /** @type {Constant[][]} */
  const runs = [[]];
  for (const constant of constants) {
    const run = runs[runs.length - 1];
    const isApart = run.length > 0 && constant.address - endOf(run[run.length - 1]) > 0;
    if (!chosen.has(constant) || isApart) runs.push([]);
    if (chosen.has(constant)) runs[runs.length - 1].push(constant);
  }
  return runs.filter((run) => run.length > 0).map(spread);
}

/**
 * @param {Constant} constant
 * @returns {string} in the text format
 */
export const segmentOf = ({ address, bytes }) =>
  `(data (i32.const ${address}) "${bytes.toString("hex").replace(/../g, "\\$&")}")`;
