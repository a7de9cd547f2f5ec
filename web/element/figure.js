// The inside of <offset-lab>: a lab in a shadow root, driven by the element's attributes.
import style from "../../style/element.css";
import { chooseLanguage, loadCatalogue } from "../catalogue.js";
import { finished, Lab, showPanicsIn, startWasm, stateOf } from "../figure-wasm.js";
import { guardButtons } from "../hands.js";
import { keepKeysInside } from "./keys.js";
import { Room } from "./room.js";
import { documentParsed, scriptInside } from "./text.js";

/** @typedef {{ script: string, step?: number, part?: number, language?: string }} Scenario */

const sheet = new CSSStyleSheet();
sheet.replaceSync(style);

export const loadLessons = () => import("./lesson.js");

export class Figure {
  #host;
  #root;
  #frame = document.createElement("div");
  #room = new Room(this.#frame, sheet);
  /** @type {Lab | undefined} */
  #lab;
  #catalogue = "";
  /** @type {Scenario | undefined} What was showing when the element was removed, in case it comes back. */
  #kept;
  /** Changes run one after another, so that a slow download cannot overtake a later one. */
  #queue = Promise.resolve();
  #visible = false;
  #playWhenVisible = false;
  #announced = "";
  #closing = new AbortController();
  #screen = new IntersectionObserver((entries) => this.#setVisible(Boolean(entries.at(-1)?.isIntersecting)));
  #content = new MutationObserver(() => this.#host.hasAttribute("src") || this.follow("src"));

  /**
   * @param {HTMLElement} host
   * @param {ShadowRoot} root
   */
  constructor(host, root) {
    this.#host = host;
    this.#root = root;
    this.#frame.className = "embedded";
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
    keepKeysInside(this.#frame);
    guardButtons(this.#frame);
  }

  async open() {
    const language = this.#language(this.#kept);
    const [catalogue] = await Promise.all([loadCatalogue(language), startWasm(), documentParsed()]);
    if (this.#lab || !this.#host.isConnected) return;
    this.#catalogue = catalogue;
    this.#frame.lang = language;
    this.#root.replaceChildren(this.#frame);
    this.#lab = new Lab(this.#frame, catalogue, this.#controls(), () => queueMicrotask(() => this.#announce()));
    this.#announced = "";
    this.#closing = new AbortController();
    showPanicsIn(this.#frame, this.#closing.signal, (message) => this.#emit("offsetlab-error", { message }));
    this.#content.observe(this.#host, { childList: true, characterData: true, subtree: true });
    this.#screen.observe(this.#host);
    this.#enqueue(async () => {
      if (this.#kept) await this.#show(this.#kept);
      else await this.#showSource();
      this.#announced = this.#summary();
      if (this.#lab) this.#emit("offsetlab-ready", this.state);
    });
  }

  close() {
    if (!this.#lab) return;
    const { draft, script, step, part } = this.#lab;
    if (this.#announced) this.#kept = { script: draft ?? script, step, part, language: this.#frame.lang };
    this.#closing.abort();
    this.#screen.disconnect();
    this.#content.disconnect();
    this.#room.keepFor();
    this.#lab.free();
    this.#lab = undefined;
    this.#visible = false;
    this.#playWhenVisible = false;
  }

  /** Resolves once every change made so far is showing. */
  settled() {
    return this.#queue;
  }

  /** @param {string} attribute one that has changed */
  follow(attribute) {
    if (attribute === "src") this.#kept = undefined;
    this.#enqueue(async () => {
      if (attribute === "src") await this.#showSource();
      if (attribute === "lang") await this.#speak(this.#language());
      if (attribute === "controls") this.lab.setControls(this.#controls());
      if (attribute === "step")
        this.lab.go(this.#address()?.step ?? this.lab.opening ?? this.lab.steps, this.#address()?.part);
      if (attribute === "autoplay") this.#autoplay();
      if (attribute !== "step") this.#keepRoom();
    });
  }

  get lab() {
    if (!this.#lab) throw new Error("<offset-lab> is not in a document");
    return this.#lab;
  }

  get state() {
    return stateOf(this.#lab);
  }

  get script() {
    return this.#lab?.script;
  }

  /**
   * @param {string} script
   * @param {number} [step]
   * @param {number} [part]
   */
  async load(script, step, part) {
    this.lab.beginLoad(String(script), step === undefined ? undefined : checkedStep(step), part);
    if (this.lab.working) await finished(() => this.#lab);
    if (step === undefined && this.lab.opening !== undefined) this.lab.go(this.lab.opening);
    this.#keepRoom();
    if (this.lab.refusal) throw new Error(this.lab.refusal);
    if (this.lab.misdirection) this.#emit("offsetlab-error", { message: this.lab.misdirection });
  }

  /**
   * @param {number} step
   * @param {number} [part]
   */
  go(step, part) {
    this.lab.go(checkedStep(step), part);
  }

  play() {
    if (this.#visible) this.lab.play();
    else this.#playWhenVisible = true;
  }

  pause() {
    this.#playWhenVisible = false;
    this.lab.pause();
  }

  /** @param {string} line */
  async run(line) {
    const early = this.lab.beginRun(String(line));
    if (this.lab.working) await finished(() => this.#lab);
    const refusal = early ?? this.lab.lateRefusal;
    if (refusal) throw new Error(refusal);
  }

  /** @param {string} query */
  ask(query) {
    return this.lab.ask(String(query));
  }

  /** @param {() => Promise<void>} change */
  #enqueue(change) {
    this.#queue = this.#queue
      .then(() => this.#lab && change())
      .catch((error) => {
        if (!this.#lab) return;
        if (error.message !== this.#lab.refusal) this.#lab.notify(error.message);
        this.#announced = this.#summary();
        this.#emit("offsetlab-error", { message: error.message });
      });
  }

  async #showSource() {
    const scenario = await this.#readSource();
    const address = this.#held && !this.#host.hasAttribute("src") ? undefined : this.#address();
    await this.#show({ ...scenario, ...address });
    if (this.#host.hasAttribute("autoplay") && !address && !this.#held) this.lab.go(this.lab.opening ?? 1);
    this.#autoplay();
  }

  /** @returns {Promise<Scenario>} */
  async #readSource() {
    const source = this.#host.getAttribute("src") ?? this.#held?.querySelector(".olb-try")?.getAttribute("href");
    if (!source) return { script: scriptInside(this.#host) };
    if (source.includes("#")) {
      const { script, step, part, language } = this.lab.readLink(source);
      return { script, step, part, language };
    }
    const response = await fetch(source).catch(() => undefined);
    if (!response) throw new Error(this.lab.say("element.unreachable", [source]));
    if (!response.ok) throw new Error(this.lab.say("element.refused", [source, String(response.status)]));
    return { script: await this.lab.readScript(new File([await response.blob()], source)) };
  }

  /** @param {Scenario} scenario */
  async #show(scenario) {
    await this.#speak(this.#language(scenario));
    await this.load(scenario.script, scenario.step, scenario.part);
  }

  /** @param {string} language */
  async #speak(language) {
    if (language === this.#frame.lang) return;
    this.#catalogue = await loadCatalogue(language);
    this.#frame.lang = language;
    this.lab.setCatalogue(this.#catalogue);
  }

  /** @param {Scenario} [scenario] */
  #language(scenario) {
    return chooseLanguage([this.#host.lang, scenario?.language, this.#host.closest("[lang]")?.getAttribute("lang")]);
  }

  /** The baked figure that the element holds, if any. */
  get #held() {
    const baked = this.#host.querySelector(":scope > .offset-lab-baked");
    return baked?.shadowRoot ?? baked;
  }

  #controls() {
    const controls = this.#host.getAttribute("controls")?.toLowerCase() ?? (this.#held && "full");
    return controls === "figure" || controls === "full" ? controls : "player";
  }

  #address() {
    const [, step, part] =
      this.#host
        .getAttribute("step")
        ?.trim()
        .match(/^(\d+)(?:-(\d{1,9}))?$/) ?? [];
    return step ? { step: checkedStep(Number(step)), part: part ? Number(part) : undefined } : undefined;
  }

  #keepRoom() {
    const controls = this.#controls();
    const isStill = controls === "figure" && !this.#host.hasAttribute("autoplay");
    this.#room.keepFor(isStill ? undefined : { script: this.lab.script, catalogue: this.#catalogue, controls });
  }

  #autoplay() {
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (this.#host.hasAttribute("autoplay") && !calm) this.play();
    else this.pause();
  }

  /** @param {boolean} visible */
  #setVisible(visible) {
    this.#visible = visible;
    if (visible && this.#playWhenVisible) {
      this.#playWhenVisible = false;
      this.#lab?.play();
    } else if (!visible && this.#lab?.playing) {
      this.#playWhenVisible = true;
      this.#lab.pause();
    }
  }

  #summary() {
    return JSON.stringify([this.state, this.script]);
  }

  /** Silent until the figure is ready, and when nothing that the article can see has changed. */
  #announce() {
    if (!this.#lab || !this.#announced || this.#announced === this.#summary()) return;
    this.#announced = this.#summary();
    this.#emit("offsetlab-change", this.state);
  }

  /**
   * @param {keyof import("./offset-lab.js").OffsetLabEventMap} type
   * @param {unknown} detail
   */
  #emit(type, detail) {
    this.#host.dispatchEvent(new CustomEvent(type, { bubbles: true, detail }));
  }
}

/**
 * The wasm would take -1 or 2 ** 32 for some other step.
 * @param {number} step
 */
function checkedStep(step) {
  if (!Number.isInteger(step) || step < 0) throw new RangeError(`a step is a whole number from 0, not ${step}`);
  return Math.min(step, 2 ** 31);
}
