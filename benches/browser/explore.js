// The failure search in its worker, with the default bounds: from choosing a design to its verdicts on the page.
import { readDesigns } from "../../scripts/site/designs.js";
import { openPlayground, percentile, row, withSite } from "./support.js";

const designs = readDesigns();
const READER = "topic=orders auto.offset.reset=earliest";
const CROWDED = {
  "two groups": `${designs["two-relays"]}service mail ${READER}\n`,
  "one group": `${designs["two-relays"]}service ledger-b ${READER} group.id=ledger database=db effect=total processed-events=same\n`,
};

/** Runs in the page. It has each worker report the size of its wasm's memory whenever it posts anything. */
function watchMemory() {
  const spy = () => {
    const [{ Instance }, post, id] = [WebAssembly, postMessage, Math.random()];
    const channel = new BroadcastChannel("memory");
    WebAssembly.Instance = new Proxy(Instance, {
      construct(_, [module, imports]) {
        const instance = new Instance(module, imports);
        globalThis.postMessage = (/** @type {unknown} */ message) => {
          channel.postMessage([id, /** @type {WebAssembly.Memory} */ (instance.exports.memory).buffer.byteLength]);
          post(message);
        };
        return instance;
      },
    });
  };
  globalThis.Blob = new Proxy(Blob, {
    construct: (Plain, [parts, options]) =>
      new Plain(options?.type === "text/javascript" ? [`(${spy})();`, ...parts] : parts, options),
  });
  const memories = new Map();
  Object.assign(window, { memories });
  new BroadcastChannel("memory").onmessage = ({ data: [id, bytes] }) => memories.set(id, bytes);
}

/**
 * Runs in the page.
 * @param {HTMLElement} button starts a search
 */
async function timeVerdicts(button) {
  const start = performance.now();
  button.click();
  await new Promise((resolve) => {
    const look = () => document.querySelector(".findings") && resolve(undefined);
    new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
  });
  const [time, findings] = [performance.now() - start, document.querySelector(".findings")];
  const bytes = [...Reflect.get(window, "memories").values()].reduce((sum, each) => sum + each, 0);
  const states = findings?.textContent?.match(/States visited: ([\d,]*\d)/)?.[1];
  return { time, bytes, states, isWhole: !findings?.querySelector(".not-finished") };
}

await withSite(async (open) => {
  /**
   * Each has a new page, so the time includes the download, the compilation and a cold worker.
   * @param {string} script
   * @param {boolean} [isRepeated] also with the worker that is then warm
   */
  async function measure(script, isRepeated) {
    const page = await open();
    await page.addInitScript(watchMemory);
    await openPlayground(page, script);
    const search = (/** @type {string} */ name) => page.getByRole("button", { name }).evaluate(timeVerdicts);
    const { time, bytes, states, isWhole } = await search("Find a failure");
    const again = isRepeated ? `; ${((await search("Search again")).time / 1000).toFixed(2)} s the second time` : "";
    await page.close();
    const text = `${(time / 1000).toFixed(2)} s, ${Math.round(bytes / 1e6)} MB, ${states} states${again}`;
    return isWhole ? { time, text } : { time: Infinity, text: `not finished after ${text}` };
  }

  const all = [];
  for (const [name, script] of Object.entries(designs)) {
    if (name !== "two-relays") all.push({ name, ...(await measure(script)) });
  }
  all.sort((a, b) => b.time - a.time);
  const within = all.filter(({ time }) => time <= 1000).length;
  row("Search: designs that answer within 1 s, with 3 records and 2 faults", `all ${all.length}`, String(within));
  for (const { name } of all.slice(0, 3)) {
    row(`Search: \`${name}\`, of the three slowest`, "1 s, 256 MB", (await measure(designs[name], true)).text);
  }
  const firsts = [];
  while (firsts.length < 5) firsts.push((await measure(designs.outbox)).time);
  row("Search: a page's first of `outbox`, the median of five", "", `${(percentile(firsts, 0.5) / 1000).toFixed(2)} s`);
  for (const [name, script] of Object.entries(CROWDED)) {
    row(`Search: outbox with two relays and two consumers in ${name}`, "5 s, 256 MB", (await measure(script)).text);
  }
});
