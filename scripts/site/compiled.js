import { appendFile, cp, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { replaceOnce } from "./html.js";
import { splitWasm } from "./split-wasm.js";

/** tsconfig.json reads the glue's types from here. */
export const FOLDER = resolve("target/bindgen");

/**
 * Moves what wasm-bindgen wrote out of the site, which ships it only bundled and hashed.
 * @param {string} site
 * @returns {Promise<{ glue: string, wasm: string, rest?: string, keys?: string[] }>} the new paths, and what splitWasm gives
 */
export async function takeCompiled(site) {
  await rm(FOLDER, { recursive: true, force: true });
  await mkdir(FOLDER, { recursive: true });
  for (const name of await readdir(site)) {
    if (!/^(offsetlab[._]|snippets$)/.test(name)) continue;
    await cp(join(site, name), join(FOLDER, name), { recursive: true });
    await rm(join(site, name), { recursive: true });
  }
  const lab = { glue: join(FOLDER, "offsetlab.js"), wasm: join(FOLDER, "offsetlab_bg.wasm") };
  const parts = process.env.TRUNK_PROFILE === "release" ? splitWasm(lab) : {};
  await addPlaceholders(lab);
  return { ...lab, ...parts };
}

/**
 * Lets the glue supply the imports that stand in for the second part's functions, which all go to `placeholders.call`.
 * @param {{ glue: string, wasm: string }} lab
 */
async function addPlaceholders({ glue, wasm }) {
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(await readFile(wasm)));
  const namespace = imports.find(({ module }) => module.startsWith("placeholder"))?.module ?? "placeholder";
  const own = '"./offsetlab_bg.js": import0,';
  const standIns = "new Proxy({}, { get: (_, index) => (...values) => placeholders.call(Number(index), values) })";
  const patched = replaceOnce(await readFile(glue, "utf8"), own, `${own} "${namespace}": ${standIns},`);
  await writeFile(glue, `${patched}\nexport const placeholders = {};\n`);
  const type = "export const placeholders: { call: (index: number, values: unknown[]) => unknown };\n";
  await appendFile(join(FOLDER, "offsetlab.d.ts"), type);
}
