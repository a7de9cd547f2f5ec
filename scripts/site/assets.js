import { createHash } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { join, parse } from "node:path";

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
