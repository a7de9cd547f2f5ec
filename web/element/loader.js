// offset-lab.js: defines the element and no more. The rest is fetched when a figure nears the screen.
/** @import { Figure } from "./figure.js" */
/** @import { LessonFigure } from "./lesson.js" */
/** @import { OffsetLabElement as Api } from "./offset-lab.js" */

/** Until it is drawn, a figure shows its script. `::before` is its width where the parent shrinks to fit. */
const WAITING_STYLE = `:host{display:block}:host([hidden]){display:none}
:host::before{content:"";display:grid;grid-template-columns:minmax(0,720px)}
.waiting{all:initial;display:block;box-sizing:border-box;min-height:240px;padding:16px;overflow:auto;color:inherit;
border:1px solid #8886;border-radius:12px;font:13px/1.6 ui-monospace,monospace;white-space:pre-line}
.holding{display:contents}.holding[aria-busy=true]{cursor:progress}.holding[aria-busy=true] ::slotted(*){opacity:.6}`;

/** A site generator may import this module where there is no DOM. */
const Base = globalThis.HTMLElement ?? Object;

/** Loaders of earlier releases call this, so it and the classes that it gives must keep their shape. */
export const loadFigures = () => import("./figure.js");

/** A cached loader names files that a redeploy has removed. The host's present loader knows the new ones. */
async function loadNewestFigures() {
  const [address] = import.meta.url.split(/[?#]/);
  // In somebody's bundle, this address would run their whole program again.
  if (!address.endsWith("/offset-lab.js")) return undefined;
  newest ??= import(`${address}?${Date.now()}`).then((loader) => loader.loadFigures());
  return newest.catch(() => {
    newest = undefined;
  });
}

/** @type {ReturnType<typeof loadFigures> | undefined} */
let newest;

/** @implements {Api} */
export class OffsetLabElement extends Base {
  static observedAttributes = ["src", "lesson", "step", "lang", "controls", "autoplay"];

  #root = this.attachShadow({ mode: "open" });
  #waiting = document.createElement("div");
  #problem = document.createElement("strong");
  /** @type {Promise<void> | undefined} */
  #loading;
  /** @type {Figure | undefined} */
  #figure;
  /** @type {LessonFigure | undefined} In place of the figure, while there is a `lesson` attribute. */
  #lesson;
  #near = new IntersectionObserver(
    (entries) => {
      if (entries.some((entry) => entry.isIntersecting) && !this.#isHolding) this.#show().catch(() => {});
    },
    { rootMargin: "400px" },
  );

  constructor() {
    super();
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(WAITING_STYLE);
    this.#root.adoptedStyleSheets = [sheet];
    this.#waiting.append(this.#problem, document.createElement("slot"));
    this.#waiting.addEventListener("slotchange", () => this.#dress());
    this.#waiting.addEventListener("click", (event) => this.#takeOver(event));
    this.#root.append(this.#waiting);
    this.#dress();
  }

  /** A baked figure inside the element stands in for the live one, until the reader asks for that. */
  get #isHolding() {
    return Boolean(this.querySelector(":scope > .offset-lab-baked"));
  }

  #dress() {
    this.#waiting.className = this.#isHolding ? "holding" : "waiting";
  }

  /** @param {MouseEvent} event */
  async #takeOver(event) {
    const isTry = event.composedPath().some((target) => target instanceof Element && target.matches(".olb-try"));
    // After a failure, the link leads to the site as it does without the element.
    if (!isTry || event.ctrlKey || event.metaKey || this.#problem.textContent) return;
    event.preventDefault();
    this.#waiting.ariaBusy = "true";
    await this.#open().then(
      () =>
        /** @type {HTMLElement | null} */ (this.#root.querySelector(".transport .primary"))?.focus({
          preventScroll: true,
        }),
      () => {},
    );
    this.#waiting.ariaBusy = null;
  }

  connectedCallback() {
    this.#near.observe(this);
  }

  disconnectedCallback() {
    // Moving an element also disconnects it, but only for a moment.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#near.disconnect();
      this.#close();
    });
  }

  #close() {
    this.#figure?.close();
    this.#lesson?.close();
    this.#loading = undefined;
    this.#root.replaceChildren(this.#waiting);
  }

  /**
   * @param {string} name
   * @param {string | null} before
   * @param {string | null} after
   */
  attributeChangedCallback(name, before, after) {
    if (before === after) return;
    const wasDrawn = this.#figure ?? this.#lesson;
    if (name !== "lesson" && !(name === "lang" && this.#lesson)) return this.#figure?.follow(name);
    this.#close();
    if (name === "lesson") this.#lesson = undefined;
    if (wasDrawn) this.#show().catch(() => {});
  }

  async #show() {
    if (!this.isConnected) throw new Error("<offset-lab> is not in a document");
    this.#loading ??= this.#draw();
    await this.#loading;
  }

  /** @returns {Promise<Figure>} */
  async #open() {
    await this.#show();
    if (this.#lesson || !this.#figure) throw new Error("a lesson is driven by its reader");
    await this.#figure.settled();
    return this.#figure;
  }

  /** @param {Awaited<ReturnType<typeof loadFigures>>} figures */
  async #drawWith({ Figure, loadLessons }) {
    if (this.hasAttribute("lesson")) {
      const { LessonFigure } = await loadLessons();
      this.#lesson ??= new LessonFigure(this, this.#root);
    } else this.#figure ??= new Figure(this, this.#root);
    await (this.#lesson ?? this.#figure)?.open();
  }

  async #draw() {
    try {
      const own = loadFigures();
      await own
        .then((figures) => this.#drawWith(figures))
        .catch(async (error) => {
          const figures = await loadNewestFigures();
          if (!figures || figures === (await own.catch(() => {}))) throw error;
          this.#figure = this.#lesson = undefined;
          await this.#drawWith(figures);
        });
    } catch (error) {
      this.#loading = undefined;
      const message = `Offset Lab could not be loaded: ${error instanceof Error ? error.message : error}`;
      this.#problem.textContent = `${message}\n`;
      this.dispatchEvent(new CustomEvent("offsetlab-error", { bubbles: true, detail: { message } }));
      throw error;
    }
  }

  get state() {
    return (this.#lesson ?? this.#figure)?.state;
  }

  get script() {
    return (this.#lesson ?? this.#figure)?.script;
  }

  /** @type {Api["load"]} */
  async load(script, step, part) {
    await (await this.#open()).load(script, step, part);
  }

  /** @type {Api["go"]} */
  async go(step, part) {
    (await this.#open()).go(step, part);
  }

  async next() {
    (await this.#open()).lab.next();
  }

  async back() {
    (await this.#open()).lab.back();
  }

  async play() {
    (await this.#open()).play();
  }

  async pause() {
    (await this.#open()).pause();
  }

  /** @type {Api["run"]} */
  async run(line) {
    await (await this.#open()).run(line);
  }

  /** @type {Api["ask"]} */
  async ask(query) {
    return (await this.#open()).ask(query);
  }
}

// A post may paste the two lines once for each figure, and from more than one host.
if (globalThis.customElements && !customElements.get("offset-lab")) {
  customElements.define("offset-lab", OffsetLabElement);
}
