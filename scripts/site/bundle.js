import { join, relative } from "node:path";
import { build } from "esbuild";

const minify = process.env.TRUNK_PROFILE === "release";

/**
 * A module that imports a style sheet gets its text.
 * @type {import("esbuild").Plugin}
 */
const asText = {
  name: "as-text",
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => ({
      contents: await bundleStyle(path),
      loader: "text",
    }));
  },
};

/**
 * @typedef {object} Settings
 * @property {Record<string, unknown>} [constants] values for the names in constants.d.ts
 * @property {import("esbuild").Format} [format] by default a module
 * @property {Record<string, string>} [external] imports to leave out, with the URL that each becomes
 */

/**
 * @param {string} entry
 * @param {Settings} settings
 * @returns {import("esbuild").BuildOptions}
 */
function scriptOptions(entry, { constants, external = {}, format = "esm" }) {
  /** @type {import("esbuild").Plugin} */
  const leaveOut = {
    name: "leave-out",
    setup(bundler) {
      bundler.onResolve({ filter: /^\./ }, ({ path }) =>
        path in external ? { path: external[path], external: true } : null,
      );
    },
  };
  /**
   * `worker:./FILE` is that script as one text, from which even a page without a server can start a worker.
   * @type {import("esbuild").Plugin}
   */
  const workers = {
    name: "workers",
    setup(bundler) {
      bundler.onResolve({ filter: /^worker:/ }, ({ path, resolveDir }) => ({
        path: join(resolveDir, path.slice("worker:".length)),
        namespace: "worker",
      }));
      bundler.onLoad({ filter: /./, namespace: "worker" }, async ({ path }) => {
        return { contents: await bundleScript(path, { format: "iife" }), loader: "text" };
      });
    },
  };
  const values = Object.entries({ STANDALONE: false, SITE_URL: "", ...constants });
  return {
    entryPoints: [entry],
    bundle: true,
    charset: "utf8",
    format,
    // Only code that is left out of a plain script reads it.
    logOverride: { "empty-import-meta": "silent" },
    target: "es2022",
    define: Object.fromEntries(values.map(([name, value]) => [name, JSON.stringify(value)])),
    plugins: [asText, workers, leaveOut],
    minify,
  };
}

/**
 * Writes a module to the site's assets, with a file apart for whatever it imports on demand.
 * @param {string} site
 * @param {string} entry
 * @param {Settings} settings
 * @returns {Promise<string[]>} the URL of the module, then those of the files it needs at once
 */
export async function writeModule(site, entry, settings) {
  const names = { entryNames: "[name]-[hash]", chunkNames: "[name]-[hash]", outdir: join(site, "assets") };
  const { metafile } = await build({ ...scriptOptions(entry, settings), ...names, splitting: true, metafile: true });
  const needed = new Set(Object.keys(metafile.outputs).filter((file) => metafile.outputs[file].entryPoint === entry));
  for (const file of needed) {
    for (const { kind, path } of metafile.outputs[file].imports) if (kind === "import-statement") needed.add(path);
  }
  return [...needed].map((file) => relative(site, file));
}

/**
 * @param {string} entry
 * @param {Settings} settings
 * @returns {Promise<string>} the module and all that it may import, as one text
 */
export async function bundleScript(entry, settings) {
  const { outputFiles } = await build({ ...scriptOptions(entry, settings), write: false });
  return outputFiles[0].text;
}

/**
 * @param {string} entry a style sheet; its imports and images are inlined
 * @returns {Promise<string>}
 */
export async function bundleStyle(entry) {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    charset: "utf8",
    loader: { ".svg": "dataurl", ".png": "dataurl" },
    minify,
    write: false,
  });
  return outputFiles[0].text;
}
