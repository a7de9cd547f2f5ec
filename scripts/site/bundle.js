import { build } from "esbuild";

/**
 * @param {string} entry
 * @param {import("esbuild").BuildOptions} options
 * @returns {Promise<string>}
 */
async function bundle(entry, options) {
  const { outputFiles } = await build({
    charset: "utf8",
    ...options,
    entryPoints: [entry],
    bundle: true,
    write: false,
  });
  return outputFiles.map((file) => file.text).join("");
}

/**
 * @param {string} entry a module, which may import "offsetlab-wasm" and read WASM_FILE
 * @param {{ glue: string, wasmFile: string, minify: boolean }} options `wasmFile` is relative to the bundle
 * @returns {Promise<string>}
 */
export function bundleScript(entry, { glue, wasmFile, minify }) {
  return bundle(entry, {
    format: "esm",
    target: "es2022",
    alias: { "offsetlab-wasm": glue },
    loader: { ".lab": "text" },
    define: { WASM_FILE: JSON.stringify(wasmFile) },
    minify,
  });
}

/**
 * @param {string} entry a style sheet; its imports and images are inlined
 * @param {{ minify: boolean }} options
 * @returns {Promise<string>}
 */
export function bundleStyle(entry, { minify }) {
  return bundle(entry, { loader: { ".svg": "dataurl", ".png": "dataurl" }, minify });
}
