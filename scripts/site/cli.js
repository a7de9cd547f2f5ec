// The native `offsetlab`, which reads the lessons, draws the stills, searches the designs and makes the links.
import { execFileSync, spawnSync } from "node:child_process";

export const IS_RELEASE = process.env.TRUNK_PROFILE === "release";

/** @returns {string} its path */
function compile() {
  // Those flags are for the wasm.
  const { CARGO_ENCODED_RUSTFLAGS: _, ...env } = process.env;
  const profile = `--profile=${IS_RELEASE ? "release" : "dev"}`;
  const words = ["build", "--locked", "--bin=offsetlab", profile, "--message-format=json-render-diagnostics"];
  const log = execFileSync("cargo", words, {
    env,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
    maxBuffer: Infinity,
  });
  return log
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .findLast((message) => message.executable).executable;
}

const program = compile();

/**
 * @param {string[]} words
 * @param {string} [input]
 * @returns {string} what it prints. Exit code 1 is an answer too: a design can fail
 */
export function offsetlab(words, input) {
  const { status, stdout, stderr } = spawnSync(program, words, { input, encoding: "utf8", maxBuffer: Infinity });
  if (status !== 0 && status !== 1) throw new Error(`offsetlab ${words.join(" ")} ended with ${status}\n${stderr}`);
  return stdout;
}
