// Fails when a page and the files it names weigh more than the budget, each gzipped on its own.
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { gzipSync } from "node:zlib";

const BUDGET = 226_000;
const LOADING_TAG = /<(?:script|img)\b[^>]*>|<link\b[^>]*\brel="(?:stylesheet|\w*preload|icon)"[^>]*>/g;

/**
 * @param {string} html
 * @returns {string[]} the files that a browser fetches on reading `html`
 */
function filesLoadedBy(html) {
  const urls = [...html.matchAll(LOADING_TAG)].flatMap(([tag]) => tag.match(/\s(?:src|href)="([^"]+)"/)?.[1] ?? []);
  return [...new Set(urls)].filter((url) => !url.startsWith("data:"));
}

/**
 * @param {number} bytes
 * @param {string} label
 */
function report(bytes, label) {
  console.log(`${bytes.toLocaleString("en").padStart(10)}  ${label}`);
}

const page = process.argv[2] ?? "dist/index.html";
const weigh = (/** @type {string} */ file) => gzipSync(readFileSync(join(dirname(page), file))).length;

// The script fetches one language's opening words, so the heaviest count.
const [catalogue] = readdirSync(join(dirname(page), "assets"))
  .filter((file) => file.startsWith("opening-"))
  .map((file) => `assets/${file}`)
  .sort((a, b) => weigh(b) - weigh(a));

if (!catalogue) throw new Error("the site was not built in two parts: see scripts/site/wasm/split-wasm.js");

let total = 0;
for (const file of [basename(page), ...filesLoadedBy(readFileSync(page, "utf8")), catalogue]) {
  if (/^(\/|\w+:)/.test(file)) throw new Error(`${page} loads ${file}, which is not a relative path`);
  const bytes = weigh(file);
  report(bytes, file);
  total += bytes;
}
report(total, `bytes gzip in the first load, of ${BUDGET.toLocaleString("en")} allowed`);
if (total > BUDGET) {
  report(total - BUDGET, "bytes over budget");
  process.exitCode = 1;
}
