// The lab's wasm comes in two parts: what the opening scene needs, and the rest. See scripts/site/split-wasm.js.
import init, { placeholders } from "offsetlab-wasm";
import { Download } from "./download.js";
import { once } from "./once.js";

const rest = WASM_REST ? new Download(WASM_REST) : undefined;
/** @type {WebAssembly.Exports} */
let primary;

export const startWasm = once(async () => {
  primary = /** @type {any} */ (await init({ module_or_path: new URL(WASM_FILE, import.meta.url) }));
});

export const finishWasm = once(async () => {
  await Promise.all([startWasm(), rest?.arrive()]);
  if (rest) await WebAssembly.instantiate(rest.bytes, { primary });
});

// The rest puts its functions in a table, over the placeholders that stand there until then.
placeholders.call = (index, values) => {
  const tables = Object.values(primary).filter((item) => item instanceof WebAssembly.Table);
  const entries = () => tables.map((table) => index < table.length && table.get(index));
  const before = entries();
  new WebAssembly.Instance(new WebAssembly.Module(/** @type {Download} */ (rest).bytes), { primary });
  return entries().find((entry, table) => entry !== before[table])(...values);
};
