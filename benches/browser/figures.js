// What the gallery's figures weigh and take to make, through the command line and through the page.
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { readFigure, SECTIONS } from "../../scripts/site/gallery.js";
import { openPlayground, percentile, row, withSite } from "./support.js";

const scripts = SECTIONS.flatMap(({ figures }) => figures.map(({ name }) => readFigure(`gallery/${name}.lab`, "ko")));

/** @type {(values: number[], unit: string) => string} */
const spread = (values, unit) =>
  `median ${percentile(values, 0.5).toFixed(0)} ${unit}, at most ${percentile(values, 1).toFixed(0)}`;

/** @type {(what: string, target: string, words: string[], weigh: (printed: Buffer) => number) => void} */
function makeAll(what, target, words, weigh) {
  const results = scripts.map((input) => {
    const start = performance.now();
    const printed = execFileSync("target/release/offsetlab", [...words, "-", "--lang=ko"], { input });
    return [performance.now() - start, weigh(printed) / 1000];
  });
  const [times, sizes] = [0, 1].map((column) => results.map((result) => result[column]));
  row(`${what}, of the ${scripts.length} in the gallery`, target, `${spread(sizes, "kB")}; ${spread(times, "ms")}`);
}

makeAll("A baked figure, gzipped", "30 kB", ["bake", "--base=https://example.org/"], (html) => gzipSync(html).length);
const GIF = "target/bench.gif";
makeAll("A GIF", "2 MB", ["render", "--animate", "--width=640", `--output=${GIF}`], () => statSync(GIF).size);

await withSite(async (open) => {
  const long = `topic t\nconsumer c topic=t group.id=g\n${"produce t A\npoll c\nprocess c\ncommit c\n".repeat(45)}`;
  for (const [name, script] of Object.entries({ "a figure of the gallery": scripts[0], "182 steps": long })) {
    const page = await open();
    await openPlayground(page, script);
    let start = performance.now();
    await page.getByRole("button", { name: "Embed", exact: true }).click();
    await page.getByRole("figure").waitFor();
    row(
      `Embed, from the click to the baked preview of ${name}`,
      "none",
      `${(performance.now() - start).toFixed(0)} ms`,
    );
    await page.getByRole("combobox", { name: "Form" }).selectOption("gif");
    start = performance.now();
    await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name: "Download figure.gif" }).click(),
    ]);
    row(`Embed, the GIF of ${name}`, "none", `${((performance.now() - start) / 1000).toFixed(1)} s`);
    await page.close();
  }
});
