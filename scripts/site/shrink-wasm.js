// Removes two things that wasm-opt cannot know to be useless, and then runs it.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

/** Without a panic hook nobody ever sees these functions' messages, so each can trap at once. */
const PANICS =
  /^(core|std)(\[\w+\])?::panicking::(panic|assert)(?!_count)|::(unwrap|expect|assert)_failed|::slice_(error|index)_fail|::handle_alloc_error|::capacity_overflow/;
/** Leptos's server functions export stream adapters, which keep a promise runtime alive. */
const UNUSED_EXPORTS = /intounderlying/;
const FEATURES = [
  "simd",
  "bulk-memory",
  "nontrapping-float-to-int",
  "sign-ext",
  "reference-types",
  "multivalue",
  "mutable-globals",
];
const PASSES = ["-Oz", "--flatten", "--rereloop", "-Oz", "-Oz", "--strip-producers", "--strip-target-features"];

const SECTION = { export: 7, code: 10 };
const FUNCTION_NAMES = 1;
/** A body's size, no locals, `unreachable`, `end`. */
const TRAP = Buffer.from([3, 0, 0x00, 0x0b]);

/** Reads the WebAssembly binary format. */
class Reader {
  at = 0;

  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  number() {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.at++];
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  /** Bytes that come after their length. */
  block() {
    const length = this.number();
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  /** Blocks that each come after an id, to the end. */
  sections() {
    const sections = [];
    while (this.at < this.bytes.length) sections.push({ id: this.number(), body: this.block() });
    return sections;
  }

  /**
   * @template T
   * @param {(index: number) => T} readItem
   */
  list(readItem) {
    return Array.from({ length: this.number() }, (_, index) => readItem(index));
  }
}

/**
 * @param {number} value
 * @returns {Buffer}
 */
function number(value) {
  return value < 128 ? Buffer.from([value]) : Buffer.concat([Buffer.from([(value & 127) | 128]), number(value >>> 7)]);
}

/**
 * Rewrites a section that is a list.
 * @param {Buffer} body
 * @param {(reader: Reader, index: number) => Buffer | null | undefined} edit reads one item, and gives its
 *   replacement, null to drop it, or undefined to keep it
 */
function editList(body, edit) {
  const reader = new Reader(body);
  const items = reader.list((index) => {
    const start = reader.at;
    const replacement = edit(reader, index);
    return replacement === undefined ? body.subarray(start, reader.at) : replacement;
  });
  const kept = items.filter((item) => item !== null);
  return Buffer.concat([number(kept.length), ...kept]);
}

/**
 * @param {Buffer<ArrayBuffer>} wasm with its name section
 * @returns {Buffer}
 */
function prune(wasm) {
  const module = new WebAssembly.Module(wasm);
  const imported = WebAssembly.Module.imports(module).filter(({ kind }) => kind === "function").length;
  const subsections = new Reader(Buffer.from(WebAssembly.Module.customSections(module, "name")[0])).sections();
  const nameReader = new Reader(subsections.filter(({ id }) => id === FUNCTION_NAMES)[0].body);
  const names = new Map(
    nameReader.list(() => /** @type {const} */ ([nameReader.number(), nameReader.block().toString()])),
  );

  /** @type {Record<number, Parameters<typeof editList>[1]>} */
  const edits = {
    [SECTION.code]: (reader, index) => {
      reader.block();
      return PANICS.test(names.get(imported + index) ?? "") ? TRAP : undefined;
    },
    [SECTION.export]: (reader) => {
      const [name] = [reader.block().toString(), reader.number(), reader.number()];
      return UNUSED_EXPORTS.test(name) ? null : undefined;
    },
  };
  const sections = new Reader(wasm.subarray(8)).sections().flatMap(({ id, body }) => {
    const edited = edits[id] ? editList(body, edits[id]) : body;
    return [number(id), number(edited.length), edited];
  });
  return Buffer.concat([wasm.subarray(0, 8), ...sections]);
}

/**
 * Runs one of Binaryen's programs.
 * @param {string} program
 * @param {string[]} words
 */
export function binaryen(program, words) {
  execFileSync(program, [...FEATURES.map((name) => `--enable-${name}`), ...words]);
}

/**
 * @param {string} path a file that wasm-bindgen wrote, which is replaced
 * @param {string[]} [options] for wasm-opt
 */
export function shrinkWasm(path, options = []) {
  writeFileSync(path, prune(readFileSync(path)));
  binaryen("wasm-opt", [...options, ...PASSES, path, "-o", path]);
}
