// The lab's wasm comes in two parts: what the opening scene needs, and the rest. See scripts/site/wasm/split-wasm.js.
import init, { hooks } from "offsetlab-wasm";
import { Download } from "./download.js";
import { once } from "./once.js";

const rest = WASM_REST ? new Download(WASM_REST) : undefined;
/** @type {WebAssembly.Exports} */
let first;

export const startWasm = once(async () => {
  first = /** @type {any} */ (await init({ module_or_path: new URL(WASM_FILE, import.meta.url) }));
});

let isJoined = false;

/**
 * Happens once, since it also writes the second part's variables.
 * @param {WebAssembly.Module} module
 */
function join(module) {
  if (isJoined) return;
  const table = /** @type {WebAssembly.Table} */ (first.slots);
  const slots = Object.fromEntries(Array.from({ length: table.length }, (_, slot) => [slot, table.get(slot)]));
  new WebAssembly.Instance(module, { first, slots });
  isJoined = true;
}

export const finishWasm = once(async () => {
  await Promise.all([startWasm(), rest?.arrive()]);
  if (rest) join(await WebAssembly.compile(rest.bytes));
});

hooks.loadRest = () => rest && join(new WebAssembly.Module(rest.bytes));
