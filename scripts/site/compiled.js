import { cp, mkdir, readdir, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { shrinkWasm } from "./shrink-wasm.js";

/** tsconfig.json reads the glue's types from here. */
export const FOLDER = resolve("target/bindgen");

/**
 * Moves what wasm-bindgen wrote out of the site, which ships it only bundled and hashed.
 * @param {string} site
 * @returns {Promise<{ glue: string, wasm: string }>} the new paths
 */
export async function takeCompiled(site) {
  await rm(FOLDER, { recursive: true, force: true });
  await mkdir(FOLDER, { recursive: true });
  for (const name of await readdir(site)) {
    if (!/^(offsetlab[._]|snippets$)/.test(name)) continue;
    await cp(join(site, name), join(FOLDER, name), { recursive: true });
    await rm(join(site, name), { recursive: true });
  }
  const wasm = join(FOLDER, "offsetlab_bg.wasm");
  if (process.env.TRUNK_PROFILE === "release") shrinkWasm(wasm);
  return { glue: join(FOLDER, "offsetlab.js"), wasm };
}
