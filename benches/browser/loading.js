// Cold loads at 1.6 Mbit/s with 150 ms of latency.
import { execFileSync } from "node:child_process";
import { readFigure } from "../../scripts/site/gallery.js";
import { percentile, row, withSite } from "./support.js";

const NETWORK = { offline: false, latency: 150, downloadThroughput: 200_000, uploadThroughput: 93_750 };
const RUNS = 3;

/**
 * Runs in the page.
 * @param {Record<string, string>} selectors each is timed to the first frame in which it matches
 */
function watchFor(selectors) {
  /** @type {Record<string, number>} */
  const times = {};
  Object.assign(window, { times });
  const look = () => {
    for (const [name, selector] of Object.entries(selectors)) {
      const found = document.querySelector(selector);
      // A baked figure has a shadow root once its player has run.
      if (name === "baked" ? found?.shadowRoot : found?.checkVisibility()) times[name] ??= performance.now();
    }
    if (Object.keys(times).length < Object.keys(selectors).length) requestAnimationFrame(look);
    else Object.assign(window, { isTimed: true });
  };
  requestAnimationFrame(look);
}

const input = readFigure("gallery/crash-before-commit.lab", "en");
const post = execFileSync("target/release/offsetlab", ["bake", "-", "--base=https://example.org/"], { input });

await withSite(
  async (open) => {
    /**
     * @param {string} path
     * @param {Record<string, string>} selectors
     * @returns {Promise<Record<string, string>>} the median for each
     */
    async function time(path, selectors) {
      /** @type {Record<string, number>[]} */
      const runs = [];
      while (runs.length < RUNS) {
        const page = await open();
        const session = await page.context().newCDPSession(page);
        await session.send("Network.enable");
        await session.send("Network.emulateNetworkConditions", NETWORK);
        await page.addInitScript(watchFor, selectors);
        await page.goto(path);
        await page.waitForFunction("window.isTimed");
        runs.push(await page.evaluate("window.times"));
        await page.close();
      }
      const median = (/** @type {string} */ name) =>
        percentile(
          runs.map((run) => run[name]),
          0.5,
        );
      return Object.fromEntries(Object.keys(selectors).map((name) => [name, `${(median(name) / 1000).toFixed(2)} s`]));
    }

    for (const path of ["en/lessons/commit-is-next/", "ko/lessons/phantom-lag/"]) {
      const { still, usable, live } = await time(path, { still: ".screen .shape", usable: ".playing", live: ".live" });
      row(`${path}: figure visible`, "0.8 s", still);
      row(`${path}: usable (predicting and stepping, on stills)`, "1.8 s", usable);
      row(`${path}: live figure`, "none", live);
    }
    for (const path of ["./", "ko/"]) {
      row(`The front page, ${path}: answerable`, "0.5 s", (await time(path, { front: ".front .olb-playing" })).front);
    }
    const { baked } = await time("baked.html", { baked: ".offset-lab-baked" });
    row("A baked figure alone on its page: steppable", "0.4 s", baked);
    const { still, steppable, live } = await time("./#play", {
      still: ".stage .shape",
      steppable: "[data-theme] .stage .shape",
      live: ".place .shape",
    });
    row("The playground: picture visible", "0.6 s", still);
    row("The playground: steppable", "0.6 s", steppable);
    row("The playground: live", "none", live);
  },
  { "/baked.html": post },
);
