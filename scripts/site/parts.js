import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { FOLDER } from "./compiled.js";
import { shrinkWasm } from "./shrink-wasm.js";

const release = process.env.TRUNK_PROFILE === "release";

/**
 * @param {string} program
 * @param {...string} words
 */
const run = (program, ...words) =>
  execFileSync(program, words, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: Infinity });

/**
 * Compiles one of src/parts, as Trunk has just compiled the lab.
 * @param {string} name
 * @returns {{ glue: string, wasm: string }} the paths of the results
 */
export function compilePart(name) {
  const messages = run(
    "cargo",
    ...["build", "--bin=offsetlab", "--target=wasm32-unknown-unknown", `--features=_${name}`],
    ...[`--profile=${release ? "web" : "dev"}`, "--message-format=json-render-diagnostics"],
  );
  const built = messages
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .findLast((message) => message.executable);
  run(
    "wasm-bindgen",
    "--target=web",
    "--omit-default-module-path",
    `--out-dir=${FOLDER}`,
    `--out-name=${name}`,
    built.executable,
  );
  const wasm = join(FOLDER, `${name}_bg.wasm`);
  if (release) shrinkWasm(wasm);
  return { glue: join(FOLDER, `${name}.js`), wasm };
}
