// Uses the playground as a newcomer does, on a simulated page, and writes down which functions of the wasm ran.
// Arguments: the glue module, the wasm that wasm-split instrumented, and where to write the profile and the catalogue keys.
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { Window } from "happy-dom";
import { linesOf } from "../../web/lines.js";
import { openScene } from "../../web/open-scene.js";
import { LANGUAGES, readCatalogue } from "./catalogues.js";

const OPENING_SCENE = readFileSync("scenes/tour.lab", "utf8");
const WIDTHS = [1000, 360];

const [glue, instrumented, profile, keyList] = process.argv.slice(2);
const page = new Window();
/** @type {Set<() => void>} */
const widthWatchers = new Set();

class WidthWatcher {
  /** @param {() => void} report */
  constructor(report) {
    this.observe = () => widthWatchers.add(report);
    this.disconnect = () => widthWatchers.delete(report);
  }
}

function simulateBrowser() {
  const classes = Object.getOwnPropertyNames(page).filter((name) => /^[A-Z]/.test(name) && !(name in globalThis));
  Object.assign(globalThis, Object.fromEntries(classes.map((name) => [name, Reflect.get(page, name)])));
  Object.assign(globalThis, { self: page, window: page, document: page.document, Window: page.constructor });
  Object.assign(globalThis, { ResizeObserver: WidthWatcher });
}

/** Lets effects and animation frames run. */
async function settle() {
  for (let turn = 0; turn < 2; turn++) await new Promise(setImmediate);
}

/** @param {number} value */
async function resize(value) {
  Object.defineProperty(page.HTMLElement.prototype, "clientWidth", { value, configurable: true });
  for (const report of widthWatchers) report();
  await settle();
}

/** @param {import("offsetlab-wasm").Lab} lab */
async function playThrough(lab) {
  for (let turns = 0; turns < 3 * lab.steps; turns++) {
    lab.next();
    await settle();
  }
}

/** Those that open a form end in an ellipsis, and the one that shows more buttons says whether it has. */
function actingButtons() {
  const all = [...page.document.querySelectorAll(".panel button, .dock button")];
  return all.filter((button) => !button.textContent.endsWith("…") && !button.hasAttribute("aria-expanded"));
}

/**
 * Presses each button of the opening scene, and then each again after the ones before it.
 * @param {import("offsetlab-wasm").Lab} lab
 */
async function tryButtons(lab) {
  for (const afresh of [true, false]) {
    for (let index = 0; index === 0 || index < actingButtons().length; index++) {
      if (afresh || index === 0) openScene(lab, OPENING_SCENE);
      await settle();
      actingButtons()[index]?.dispatchEvent(new page.MouseEvent("click", { bubbles: true }));
      await settle();
    }
  }
}

simulateBrowser();
/** @type {typeof import("offsetlab-wasm")} */
const { Lab, initSync } = await import(pathToFileURL(glue).href);
const wasm = initSync({ module: readFileSync(instrumented) });
const host = page.document.body.appendChild(page.document.createElement("main"));

const keys = new Set();

for (const catalogue of LANGUAGES.map(readCatalogue)) {
  const lookUp = (/** @type {string} */ key) => {
    keys.add(key);
    return linesOf(catalogue, [key]);
  };
  const lab = new Lab(/** @type {any} */ (host), "", "full", () => {}, lookUp);
  await settle();
  for (const width of WIDTHS) {
    await resize(width);
    lab.load(OPENING_SCENE, 0);
    await playThrough(lab);
    await tryButtons(lab);
  }
  if (!page.document.querySelector(".panel .shape")) throw new Error("the rehearsal drew nothing");
  // The page around the lab reads these, and has words of its own.
  lab.notify(lab.say("page.replaced", [lab.sentence, lab.draft, lab.script, lab.step, lab.playing].map(String)));
  lab.setCatalogue(catalogue);
  await settle();
  lab.free();
}

/** @type {(address: number, room: number) => number} */
const writeProfile = Reflect.get(wasm, "__write_profile");
const size = writeProfile(0, 0);
const address = wasm.__wbindgen_malloc(size, 4);
writeProfile(address, size);
writeFileSync(profile, new Uint8Array(wasm.memory.buffer, address, size));
writeFileSync(keyList, JSON.stringify([...keys]));
process.exit();
