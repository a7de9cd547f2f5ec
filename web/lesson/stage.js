// The live figure beside a lesson's prose.
/** @import { Figure } from "./lesson.js" */
import style from "../../style/site/stage.css";
import { loadCatalogue } from "../catalogue.js";
import { keepKeysInside } from "../element/keys.js";
import { finished, Lab, showPanicsIn, startWasm } from "../figure-wasm.js";
import { STEP_MS } from "./pace.js";

/** A longer block plays only its last steps. */
const MOST_PLAYED = 5;

const sheet = new CSSStyleSheet();
sheet.replaceSync(style);

export class Stage {
  element = document.createElement("div");
  #root = this.element.attachShadow({ mode: "open" });
  #language;
  #loads = 0;
  #closing = new AbortController();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {string} language
   * @returns {Promise<(controls: string, onChange: () => void) => Stage>} makes stages, once all they need has come
   */
  static async prepare(language) {
    const [catalogue] = await Promise.all([loadCatalogue(language), startWasm()]);
    return (controls, onChange) => new Stage(language, catalogue, controls, onChange);
  }

  /**
   * @param {string} language
   * @param {string} catalogue
   * @param {string} controls
   * @param {() => void} onChange
   */
  constructor(language, catalogue, controls, onChange) {
    const frame = Object.assign(document.createElement("div"), { className: "embedded", lang: language });
    this.#language = language;
    this.element.className = "live";
    this.#root.adoptedStyleSheets = [sheet];
    this.#root.append(frame);
    keepKeysInside(frame);
    showPanicsIn(frame, this.#closing.signal);
    for (const type of ["pointerdown", "keydown"]) frame.addEventListener(type, () => clearTimeout(this.#timer));
    this.lab = new Lab(frame, catalogue, controls, () => queueMicrotask(onChange));
  }

  /**
   * @param {Pick<Figure, "script" | "from">} figure
   * @param {boolean} played
   */
  async show({ script, from }, played) {
    const loading = ++this.#loads;
    const wanted = () => (loading === this.#loads && !this.#closing.signal.aborted ? this.lab : undefined);
    clearTimeout(this.#timer);
    this.lab.beginLoad(script);
    if (this.lab.working) await finished(wanted);
    if (!wanted()) return;
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (!played || isCalm || from === 0) return this.go(this.lab.steps);
    this.go(Math.max(from, this.lab.steps - MOST_PLAYED));
    this.#timer = setTimeout(() => this.#playOn(), STEP_MS / 3);
  }

  /** @param {number} step */
  go(step) {
    clearTimeout(this.#timer);
    this.lab.go(step);
    requestAnimationFrame(() => this.#followTheAction());
  }

  next() {
    this.lab.next();
    requestAnimationFrame(() => this.#followTheAction());
  }

  #playOn() {
    // The last step may have moments left, such as its markers.
    if (this.lab.step === this.lab.steps) return this.lab.go(this.lab.steps);
    this.next();
    this.#timer = setTimeout(() => this.#playOn(), STEP_MS);
  }

  /** Scrolls the picture, and never the page around it. */
  #followTheAction() {
    const [stage, acting] = [".viewport", "[data-acting]"].map((selector) => this.#root.querySelector(selector));
    if (!stage || !acting) return;
    const [outer, inner] = [stage, acting].map((element) => element.getBoundingClientRect());
    stage.scrollTop += Math.min(inner.top - outer.top - 8, Math.max(0, inner.bottom - outer.bottom + 8));
  }

  /** @param {string} base the playground's address */
  async link(base) {
    return this.lab.link(base, this.#language);
  }

  close() {
    clearTimeout(this.#timer);
    this.#closing.abort();
    this.lab.free();
  }
}
