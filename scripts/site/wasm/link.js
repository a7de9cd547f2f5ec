// Deals a module's functions out to two modules that share its memory, globals and function table.
//
// The first reaches the second's functions through the table, and calls its import `rest.load` on finding a slot
// empty. The second imports the first's functions by their slots, and fills the table.
import { descendants, partsNamed, print, resultsOf } from "./wat.js";

/** @typedef {import("./wat.js").Node} Node */

/** @param {Node} func a function, an imported one or a function type */
function signatureOf(func) {
  const parameters = partsNamed(func, "param").flatMap((param) => param.filter((word) => !/^(param|\$)/.test(word)));
  return { parameters, text: `(param ${parameters.join(" ")}) (result ${resultsOf(func).join(" ")})` };
}

/** @param {unknown[]} parameters */
const getAll = (parameters) => parameters.map((_, index) => `(local.get ${index})`).join(" ");

/**
 * @param {Node[]} functions
 * @returns {string[]}
 */
const calledBy = (functions) => descendants(functions).flatMap(([word, name]) => (word === "call" ? [name] : []));

export class Linker {
  /** @type {Map<string, string>} The name of the function that calls a slot, by signature. */
  #gates = new Map();
  /** @type {string[]} */
  #gateCode = [];

  /**
   * @param {Node} module is used up
   * @param {Set<string>} first the functions of the first part
   */
  constructor(module, first) {
    this.parts = (/** @type {string} */ word) => partsNamed(module, word);
    const [defined, imported] = [this.parts("func"), this.parts("import").map((item) => item[3])];
    this.functions = new Map([...imported, ...defined].map((func) => [func[1], func]));
    this.early = defined.filter(([, name]) => first.has(name));
    this.late = defined.filter(([, name]) => !first.has(name));
    this.isLate = Set.prototype.has.bind(new Set(this.late.map(([, name]) => name)));
    this.table = this.parts("table").filter((table) => table.includes("funcref"))[0][1];
    this.exportedLate = this.parts("export")
      .flatMap(([, , [kind, name]]) => (kind === "func" ? [name] : []))
      .filter(this.isLate);

    const [elem] = this.parts("elem");
    /** @type {string[]} From slot 1 on. Function pointers keep their values. */
    this.slots = elem.slice(elem.indexOf("func") + 1);
    const calledLate = new Set(calledBy(this.late));
    const crossing = [
      ...[...this.functions.keys()].filter((name) => calledLate.has(name) && !this.isLate(name)),
      ...[...calledBy(this.early), ...this.exportedLate].filter(this.isLate),
    ];
    this.slots.push(...[...new Set(crossing)].filter((name) => !this.slots.includes(name)));
    this.slotOf = new Map(this.slots.map((name, index) => [name, index + 1]));
  }

  /** @param {(Node | string)[]} data */
  firstPart(data) {
    const types = new Map(this.parts("type").map(([, name, func]) => [name, func]));
    for (const call of descendants(this.early)) {
      if (call[0] === "call_indirect") call.splice(0, 3, "call", this.#gate(types.get(call[2][1])));
      else if (call[0] === "call" && this.isLate(call[1])) {
        call.push(["i32.const", this.slotOf.get(call[1])]);
        call[1] = this.#gate(this.functions.get(call[1]));
      }
    }
    const forwarders = [...new Set(this.exportedLate)].map((name) => {
      const { parameters, text } = signatureOf(this.functions.get(name));
      const gate = this.#gate(this.functions.get(name));
      return `(func ${name} ${text} (call ${gate} ${getAll(parameters)} (i32.const ${this.slotOf.get(name)})))`;
    });
    const filled = this.slots.slice(0, this.slots.findLastIndex((name) => !this.isLate(name)) + 1);
    const entries = filled.map((name) => (this.isLate(name) ? "(ref.null func)" : `(ref.func ${name})`));
    return [
      "module",
      ...this.parts("type"),
      ...this.parts("import"),
      '(import "rest" "load" (func $load))',
      ...this.#shared().flatMap((item, index) => [item, `(export "${index}" (${item[0]} ${item[1]}))`]),
      `(export "slots" (table ${this.table}))`,
      `(elem (table ${this.table}) (i32.const 1) funcref ${entries.join(" ")})`,
      ...[...this.parts("export"), ...this.parts("start"), ...data],
      ...[...this.#gateCode, ...this.early, ...forwarders],
    ];
  }

  /** @param {(Node | string)[]} data */
  secondPart(data) {
    const early = [...this.slotOf].filter(([name]) => !this.isLate(name));
    return [
      "module",
      ...this.parts("type"),
      ...early.map(
        ([name, slot]) => `(import "slots" "${slot}" (func ${name} ${signatureOf(this.functions.get(name)).text}))`,
      ),
      // A global's last part is its initial value.
      ...this.#shared().map(
        (item, index) => `(import "first" "${index}" ${print(item[0] === "global" ? item.slice(0, -1) : item)})`,
      ),
      `(elem (table ${this.table}) (i32.const 1) func ${this.slots.join(" ")})`,
      ...data,
      ...this.late,
    ];
  }

  #shared() {
    const size = this.slots.length + 1;
    const tables = this.parts("table").map((table) =>
      table[1] === this.table ? ["table", this.table, size, size, "funcref"] : table,
    );
    return [...this.parts("memory"), ...tables, ...this.parts("global")];
  }

  /** @param {Node} func */
  #gate(func) {
    const { parameters, text } = signatureOf(func);
    if (!this.#gates.has(text)) {
      const [name, slot] = [`$gate${this.#gates.size}`, `(local.get ${parameters.length})`];
      this.#gates.set(text, name);
      this.#gateCode.push(`(func ${name} (param ${parameters.join(" ")} i32) (result ${resultsOf(func).join(" ")})
        (if (ref.is_null (table.get ${this.table} ${slot})) (then (call $load)))
        (call_indirect ${this.table} ${text} ${getAll(parameters)} ${slot}))`);
    }
    return this.#gates.get(text);
  }
}
