// Cuts the lab's wasm in two: the functions that ran in a rehearsal of the opening scene, and the rest.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { binaryen, shrinkWasm } from "./shrink-wasm.js";

/** Folding a function into its only caller would tie the two to one part. */
const KEEP_FUNCTIONS_APART = ["--one-caller-inline-max-function-size=30"];

/** Binaryen's packages put wasm-split beside wasm-opt. The `wasm-opt` crate has none. */
function findSplitter() {
  const places = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "wasm-opt"));
  const beside = places.filter(existsSync).map((path) => join(dirname(realpathSync(path)), "wasm-split"));
  return beside.find(existsSync);
}

/**
 * @param {{ glue: string, wasm: string }} lab as wasm-bindgen wrote it. The wasm is replaced by its first part
 * @returns {{ rest?: string, keys?: string[] }} the path of the second part, and the catalogue keys that the first needs
 */
export function splitWasm({ glue, wasm }) {
  const splitter = findSplitter();
  if (!splitter) {
    console.warn("There is no wasm-split beside wasm-opt, so the page will load its wasm in one piece.");
    shrinkWasm(wasm);
    return {};
  }
  const [instrumented, profile, keys, rest] = ["instrumented.wasm", "profile", "keys.json", "rest.wasm"].map((name) =>
    join(dirname(wasm), name),
  );
  shrinkWasm(wasm, KEEP_FUNCTIONS_APART);
  binaryen(splitter, ["--instrument", wasm, "-o", instrumented]);
  execFileSync(process.execPath, ["scripts/site/rehearse.js", glue, instrumented, profile, keys], { stdio: "inherit" });
  binaryen(splitter, [wasm, `--profile=${profile}`, "--export-prefix=%", "-o1", wasm, "-o2", rest]);
  return { rest, keys: JSON.parse(readFileSync(keys, "utf8")) };
}
