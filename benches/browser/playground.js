// The playground at work: clicks, playback, jumps and rest.
/** @import { Page } from "./support.js" */
import { openPlayground, percentile, row, withSite } from "./support.js";

const READER = "auto.offset.reset=earliest enable.auto.commit=false";
const GROUPS = ["a", "b", "c"];

/** @type {<T>(count: number, make: (index: number) => T) => T[]} */
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/**
 * Twelve partitions and three groups, which read everything.
 * @param {number} records
 * @param {number} rounds of one `produce`, and a poll, the work and a commit for each group
 */
function busyScript(records, rounds) {
  const values = "ABCDEFGHIJ".split("");
  const batch = times(records / rounds, (index) => values[index % 10]).join(" ");
  const round = (/** @type {number} */ index) => [
    `produce t ${batch} partition=${index % 12}`,
    ...GROUPS.flatMap((name) => [`poll ${name}`, `process ${name}`, `commit ${name}`]),
  ];
  const consumers = GROUPS.map((name) => `consumer ${name} topic=t group.id=g${name} ${READER}`);
  return ["topic t partitions=12", ...consumers, ...times(rounds, round).flat(), ""].join("\n");
}

/**
 * Runs in the page.
 * @param {HTMLInputElement} control a button to click, or the timeline's slider
 * @param {number | undefined} step where the slider goes
 * @returns {Promise<number>} the milliseconds of script, style and layout, up to the frame that shows the outcome
 */
async function act(control, step) {
  const place = () => document.querySelector(".dock .position")?.textContent;
  const before = place();
  let [spent, start] = [0, performance.now()];
  // The lab's own work for the next frame is asked for after this, and so runs after it.
  requestAnimationFrame(() => {
    start = performance.now();
  });
  if (step === undefined) control.click();
  else Object.assign(control, { value: step }).dispatchEvent(new Event("input", { bubbles: true }));
  for (let turn = 0; turn < 100; turn++) await undefined;
  if (place() === before) throw new Error("the page has not followed");
  spent += performance.now() - start;
  await new Promise(requestAnimationFrame);
  document.body.getBoundingClientRect();
  return spent + performance.now() - start;
}

/**
 * @param {number} count
 * @param {(index: number) => Promise<number>} measure
 */
async function costs(count, measure) {
  /** @type {number[]} */
  const all = [];
  while (all.length < count) all.push(await measure(all.length));
  const [median, high, worst] = [0.5, 0.95, 1].map((share) => percentile(all, share).toFixed(1));
  return `${high} ms at the 95th percentile (median ${median}, worst ${worst})`;
}

/**
 * @param {Page} page
 * @param {number} step
 */
const scrub = (page, step) => page.locator(".scrubber input").evaluate(act, step);

/** @param {Page} page */
const elements = (page) => page.evaluate(() => document.querySelectorAll("*").length);

await withSite(async (open) => {
  /** @param {string} [script] opened as a dropped file */
  async function playground(script) {
    const page = await open();
    await openPlayground(page, script);
    return page;
  }

  const opening = await playground();
  const buttons = ["Produce", "Poll", "Process", "Commit"];
  const click = (/** @type {number} */ index) =>
    opening
      .getByRole("group", { name: index % 4 === 0 ? "topic orders" : "consumer mail", exact: true })
      .getByRole("button", { name: buttons[index % 4], exact: true })
      .first()
      .evaluate(act, undefined);
  row("Click to updated picture, 100 clicks on the opening scene", "16 ms", await costs(100, click));

  await opening.waitForTimeout(1500);
  await opening
    .context()
    .browser()
    ?.startTracing(opening, { categories: ["devtools.timeline"] });
  await new Promise((resolve) => setTimeout(resolve, 3000));
  /** @type {{ traceEvents: { name: string }[] }} */
  const { traceEvents } = JSON.parse(String(await opening.context().browser()?.stopTracing()));
  const count = (/** @type {RegExp} */ names) => traceEvents.filter(({ name }) => names.test(name)).length;
  const rest = `${count(/^Timer(Fire|Install)$/)} timers, ${count(/^(FireAnimationFrame|Paint|UpdateLayoutTree)$/)} frames`;
  row("A paused page, traced for 3 s", "no timers and no frames", rest);
  await opening.close();

  const slim = await playground(
    `topic t\nconsumer a topic=t group.id=g ${READER}\n${"produce t A\npoll a\nprocess a\ncommit a\n".repeat(2500)}`,
  );
  const hop = (/** @type {number} */ index) => scrub(slim, 1 + ((index * 7919 + 31) % 10_001));
  row("Jump to any step of 10,000, with one partition and one group", "16 ms", await costs(60, hop));
  await slim.close();

  const small = await playground(busyScript(10_000, 100));
  const few = await elements(small);
  await small.close();
  const large = await playground(busyScript(100_000, 1000));
  row("Elements with 10,000 and with 100,000 records", "does not grow", `${few} and ${await elements(large)}`);
  const jump = (/** @type {number} */ index) => scrub(large, 1 + ((index * 7919 + 31) % 10_003));
  row("Jump to any step of 10,000, with 12 partitions, 3 groups and 100,000 records", "16 ms", await costs(60, jump));

  await scrub(large, 9900);
  for (let presses = 0; presses < 2; presses++) await large.getByRole("button", { name: /^Speed/ }).click();
  await large.getByRole("button", { name: "Play", exact: true }).click();
  const frames = await large.evaluate(async () => {
    const [start, stamps] = [performance.now(), /** @type {number[]} */ ([])];
    while (performance.now() - start < 6000) stamps.push(await new Promise(requestAnimationFrame));
    return ((stamps.length - 1) * 1000) / (stamps[stamps.length - 1] - stamps[0]);
  });
  row("Playback at 4×: 12 partitions, 3 groups, 100,000 records", "60 frames a second", frames.toFixed(1));
});
