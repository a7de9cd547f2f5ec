// The page before its wasm has come: stills that can be stepped, and controls that wait their turn.
import { watchHands } from "../hands.js";
import { currentTheme } from "../theme.js";

/** @type {(selector: string) => HTMLInputElement} */
const find = (selector) => /** @type {HTMLInputElement} */ (document.querySelector(selector));
const nextTask = () => new Promise((resolve) => setTimeout(resolve));

/** @type {(selector: string) => DocumentFragment | undefined} */
const template = (selector) => /** @type {HTMLTemplateElement | null} */ (document.querySelector(selector))?.content;

/** @param {Element} control */
const nameOf = (control) => control.getAttribute("aria-label") ?? control.textContent;

/**
 * @param {Element} control of the waiting page
 * @returns the live page's control of that name
 */
function twinOf(control) {
  const twin = [...document.querySelectorAll(control.localName)].find((each) => nameOf(each) === nameOf(control));
  return twin instanceof HTMLElement ? twin : undefined;
}

export class WaitingPage {
  #handsOff = watchHands(document.body);
  #ending = new AbortController();
  /** @type {Element[]} None unless the opening scene is what will open. */
  #stills = [];
  /** @type {Set<Element>} In the order in which they were pressed. */
  #pressed = new Set();
  /** @type {HTMLInputElement} */
  #slider;
  /** @type {HTMLInputElement} */
  #command;

  /**
   * @param {string} language
   * @param {boolean} isNewcomer
   */
  constructor(language, isNewcomer) {
    const [translation, stills] = [template(`#page-${language}`), template(`#stills-${language}`)];
    if (translation) document.body.replaceChildren(translation);
    document.documentElement.lang = language;
    for (const other of document.querySelectorAll(`button[value]:not([value=${currentTheme()}])`)) other.remove();
    [this.#slider, this.#command] = [find(".scrubber input"), find(".prompt input")];
    if (isNewcomer) this.#stills = [...(stills?.children ?? [])];
    else for (const part of document.querySelectorAll("[data-opening]")) part.remove();
    if (!isNewcomer) find("#loading").hidden = false;

    const { signal } = this.#ending;
    document.addEventListener("click", (event) => this.#press(event), { signal });
    document.addEventListener("keydown", (event) => this.#takeKey(event), { signal });
    this.#slider.addEventListener("input", () => this.#move(0));
  }

  /** @param {number} by */
  #move(by) {
    this.#slider.valueAsNumber += by;
    const [step, still] = [this.#slider.valueAsNumber, this.#stills[this.#slider.valueAsNumber]];
    if (!still) return;
    find(".still").replaceWith(still.cloneNode(true));
    find(".sentence").textContent = still.querySelector("title")?.textContent ?? "";
    find(".place").textContent = this.#slider.ariaValueText = still.getAttribute("data-place");
    find(".progress").setAttribute("width", `${(100 * step) / Number(this.#slider.max)}%`);
    for (const [index, line] of [...find(".listing").children].entries())
      line.ariaCurrent = index + 1 === step ? "step" : null;
  }

  /** @param {MouseEvent} event */
  #press({ target }) {
    const button = target instanceof Element && target.closest("button:not([popovertarget], #failure *)");
    if (!button) return;
    if (button.hasAttribute("data-move") && this.#stills.length > 0)
      this.#move(Number(button.getAttribute("data-move")));
    else this.#keep(button);
  }

  /** @param {KeyboardEvent} event */
  #takeKey({ target, key, isComposing }) {
    if (target === this.#command && key === "Enter" && !isComposing) {
      this.#command.readOnly = true;
      this.#keep(this.#command);
    } else if (!(target instanceof HTMLInputElement) && /^Arrow(Left|Right)$/.test(key)) {
      this.#move(key === "ArrowLeft" ? -1 : 1);
    }
  }

  /** @param {Element} control */
  #keep(control) {
    control.ariaBusy = "true";
    this.#pressed.add(control);
    find("#kept").hidden = false;
  }

  /**
   * Lets the live page take this one's place, and then does in it what has been waiting.
   * @param {(step: number | undefined) => void} start
   */
  async handOver(start) {
    await this.#handsOff();
    this.#ending.abort();
    const [focused, { scrollX, scrollY }] = [document.activeElement, window];
    document.body.replaceChildren();
    start(this.#stills.length > 0 ? this.#slider.valueAsNumber : undefined);
    const command = /** @type {HTMLInputElement} */ (twinOf(this.#command));
    Object.assign(command, { value: this.#command.value }).dispatchEvent(new Event("input"));
    if (focused?.matches("button, input, a")) twinOf(focused)?.focus({ preventScroll: true });
    // The picture and its buttons are drawn once the lab has been measured.
    await nextTask();
    scrollTo(scrollX, scrollY);
    for (const control of this.#pressed) {
      if (control === this.#command) command.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
      else twinOf(control)?.click();
      await nextTask();
    }
  }
}
