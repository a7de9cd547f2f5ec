// A figure keeps room for its tallest step, so that neither its buttons nor the article move as it plays.
import { finished, Lab } from "../figure-wasm.js";

/** A long script is judged from this many of its steps. */
const SAMPLES = 40;

/** @typedef {{ script: string, catalogue: string, controls: string }} Content */

const nextTask = () => new Promise((resolve) => setTimeout(resolve));
const nextFrame = () => new Promise(requestAnimationFrame);

export class Room {
  #frame;
  #sheet;
  /** @type {Content | undefined} */
  #content;
  #turn = 0;
  #width = 0;
  #resizes = new ResizeObserver(() => this.#frame.clientWidth === this.#width || this.#measure());

  /**
   * @param {HTMLElement} frame gets the CSS property `--room`, and a `measured` event once that is set
   * @param {CSSStyleSheet} sheet
   */
  constructor(frame, sheet) {
    this.#frame = frame;
    this.#sheet = sheet;
  }

  /** @param {Content} [content] without any, no room is kept */
  keepFor(content) {
    this.#content = content;
    if (content) this.#resizes.observe(this.#frame);
    else this.#resizes.disconnect();
    this.#measure();
  }

  async #measure() {
    const turn = ++this.#turn;
    const isWanted = () => turn === this.#turn;
    this.#width = this.#frame.clientWidth;
    await nextFrame();
    const height = this.#content && isWanted() ? await this.#tallestStep(this.#content, isWanted) : 0;
    if (!isWanted()) return;
    this.#frame.style.setProperty("--room", `${height}px`);
    this.#frame.dispatchEvent(new Event("measured", { bubbles: true }));
  }

  /**
   * Steps through an invisible twin.
   * @param {Content} content
   * @param {() => boolean} isWanted
   */
  async #tallestStep({ script, catalogue, controls }, isWanted) {
    const holder = Object.assign(document.createElement("div"), { className: "twin", inert: true });
    const root = Object.assign(holder.attachShadow({ mode: "closed" }), { adoptedStyleSheets: [this.#sheet] });
    const twin = new Lab(root.appendChild(document.createElement("div")), catalogue, controls, () => {});
    this.#frame.append(holder);
    twin.beginLoad(script);
    await finished(() => (isWanted() ? twin : undefined));
    let height = 0;
    for (let step = twin.steps; step >= 0 && isWanted(); step -= Math.ceil((twin.steps + 1) / SAMPLES)) {
      twin.go(step);
      await nextTask();
      height = Math.max(height, Number.parseFloat(getComputedStyle(holder).height) || 0);
    }
    twin.free();
    holder.remove();
    return Math.ceil(height);
  }
}
