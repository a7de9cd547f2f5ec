import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { extname, join, parse } from "node:path";

/** @type {Record<string, string>} */
const TYPES = { ".svg": "image/svg+xml", ".png": "image/png", ".wasm": "application/wasm", ".txt": "text/plain" };

/**
 * @param {string} path
 * @param {Buffer | string} [content]
 */
export function dataUrl(path, content = readFileSync(path)) {
  return `data:${TYPES[extname(path)]};base64,${Buffer.from(content).toString("base64")}`;
}

/**
 * Writes a file under a name that changes with its content, so that it can be cached for good.
 * @param {string} site
 * @param {string} fileName
 * @param {string | Uint8Array} content
 * @returns {Promise<string>} its URL, relative to the site
 */
export async function writeAsset(site, fileName, content) {
  const { name, ext } = parse(fileName);
  const hash = createHash("sha256").update(content).digest("hex").slice(0, 10);
  const url = `assets/${name}-${hash}${ext}`;
  await mkdir(join(site, "assets"), { recursive: true });
  await writeFile(join(site, url), content);
  return url;
}

/**
 * @param {string} site
 * @returns {Promise<typeof RELEASE>} the files that a browser can use, and a hash of them all
 */
export async function describeRelease(site) {
  // Lessons as JSON are for other people's pages, which the worker does not serve.
  const files = (await readdir(site, { recursive: true })).filter((file) =>
    /(\.(html|css|js|wasm|svg|png|txt)|search-[\w-]+\.json)$/.test(file),
  );
  const hash = createHash("sha256");
  for (const file of files.sort()) hash.update(file).update(await readFile(join(site, file)));
  return { id: hash.digest("hex").slice(0, 10), files };
}
