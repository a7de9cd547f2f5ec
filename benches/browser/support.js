// What the browser benchmarks share: dist/ behind a server that compresses as a real host does, and Chromium.
// SITE names another folder, such as an earlier release's.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { args, findChromium, sandbox } from "../../scripts/chromium.js";

/** @typedef {import("@playwright/test").Page} Page */

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };

/**
 * Runs `measure`, which may open any number of pages, each with an empty cache.
 * @param {(open: () => Promise<Page>) => Promise<void>} measure
 * @param {Record<string, Buffer>} [others] further files, by their paths
 */
export async function withSite(measure, others = {}) {
  const packed = new Map(Object.entries(others).map(([path, content]) => [path, gzipSync(content)]));
  const server = createServer(async (request, response) => {
    const path = normalize(new URL(request.url ?? "", "http://host").pathname).replace(/\/$/, "/index.html");
    const body =
      packed.get(path) ?? (await readFile(join(process.env.SITE ?? "dist", path)).then(gzipSync, () => undefined));
    if (!body) return void response.writeHead(404).end();
    packed.set(path, body);
    response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "text/plain", "content-encoding": "gzip" });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const baseURL = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`;
  const browser = await chromium.launch({ executablePath: findChromium(), chromiumSandbox: sandbox, args });
  try {
    await measure(async () => {
      const page = await browser.newPage({ baseURL, viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
      page.setDefaultTimeout(120_000);
      return page;
    });
  } finally {
    await browser.close();
    server.close().closeAllConnections();
  }
}

/**
 * Opens the playground, and then a script as a dropped file.
 * @param {Page} page
 * @param {string} [script]
 */
export async function openPlayground(page, script) {
  await page.goto("./#play", { waitUntil: "networkidle" });
  await page.getByRole("textbox", { name: "Script text" }).waitFor();
  if (!script) return;
  await page.evaluate((script) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([script], "bench.lab"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  }, script);
  await page.getByText("You opened bench.lab").waitFor();
  await page.locator(`.scrubber input[max="${script.match(/^[^#\n]/gm)?.length}"]`).waitFor();
}

/**
 * @param {number[]} values
 * @param {number} share 0.5 is the median
 */
export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];

/**
 * Prints a line of a Markdown table.
 * @param {string} measure
 * @param {string} target
 * @param {string} found
 */
export const row = (measure, target, found) => console.log(`| ${measure} | ${target} | ${found} |`);
