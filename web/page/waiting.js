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
  /** @type {(() => void)[]} What the live page is to do, in order. */
  #waiting = [];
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
    // What waits was meant for this scene, and not for a link's.
    addEventListener("hashchange", () => this.#forget(), { signal });
    this.#slider.addEventListener("input", () => this.#move(0));
  }

  /** @param {number} by */
  #move(by) {
    this.#slider.valueAsNumber += by;
    const [step, still] = [this.#slider.valueAsNumber, this.#stills[this.#slider.valueAsNumber]];
    if (!still) return;
    find(".still").replaceWith(still.cloneNode(true));
    find(".dock .sentence").textContent = still.getAttribute("data-sentence");
    find(".dock .position").textContent = this.#slider.ariaValueText = still.getAttribute("data-place");
    find(".progress").setAttribute("width", `${(100 * step) / Number(this.#slider.max)}%`);
    for (const [index, line] of [...find(".listing").children].entries())
      line.ariaCurrent = index + 1 === step ? "step" : null;
  }

  /** @param {MouseEvent} event */
  #press({ target }) {
    if (!(target instanceof Element)) return;
    const button = target.closest("button:not([popovertarget], #failure *)");
    if (target.closest(".listing")) this.#keep(() => find(".editor :is(textarea, [role=textbox])")?.focus());
    else if (button) this.#pressButton(button);
  }

  /** @param {Element} button */
  #pressButton(button) {
    const by = Number(button.getAttribute("data-move"));
    // Once something waits, the stills no longer show the moment from which a step would go.
    if (by && this.#stills.length > 0 && this.#waiting.length === 0) return this.#move(by);
    button.ariaBusy = "true";
    this.#keep(() => twinOf(button)?.click());
  }

  /** @param {KeyboardEvent} event */
  #takeKey({ target, key, isComposing }) {
    const line = this.#command.value;
    if (target === this.#command && key === "Enter" && !isComposing && line.trim()) {
      this.#command.value = "";
      this.#command.before(Object.assign(document.createElement("code"), { textContent: line, ariaBusy: "true" }));
      this.#keep(() => this.#enter(line));
    } else if (!(target instanceof HTMLInputElement) && /^Arrow(Left|Right)$/.test(key)) {
      this.#pressButton(find(key === "ArrowLeft" ? ".back" : ".forward"));
    }
  }

  /** @param {() => void} action */
  #keep(action) {
    this.#waiting.push(action);
    this.#slider.disabled = true;
    find("#kept").hidden = false;
  }

  #forget() {
    this.#waiting = [];
    for (const line of document.querySelectorAll(".prompt code")) line.remove();
    for (const button of document.querySelectorAll("[aria-busy]")) button.ariaBusy = null;
    find("#kept").hidden = true;
  }

  /** @param {string} text goes into the live command box */
  #type(text) {
    const box = find(".prompt input");
    Object.assign(box, { value: text }).dispatchEvent(new Event("input"));
    return box;
  }

  /** @param {string} line */
  #enter(line) {
    this.#type(line).dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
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
    this.#type(this.#command.value);
    if (focused?.matches("button, input, a")) twinOf(focused)?.focus({ preventScroll: true });
    // The picture and its buttons are drawn once the lab has been measured.
    await nextTask();
    scrollTo(scrollX, scrollY);
    for (const action of this.#waiting) {
      const typed = find(".prompt input").value;
      // Of several dialogs, the last one asked for stays.
      document.querySelector("dialog")?.dispatchEvent(new Event("cancel"));
      await nextTask();
      action();
      await nextTask();
      // A command that was refused stays in the box, and what follows it would be done to the wrong scene.
      if (document.querySelector(".reply .refusal")) return;
      if (typed) this.#type(typed);
    }
  }
}
