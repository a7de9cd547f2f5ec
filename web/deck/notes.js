// The host's own window: the notes, the coming answer and the next slide.
/** @import { Say } from "../lesson/lesson.js" */
/** @import { Slide } from "./slides.js" */
import style from "../../style/notes.css";
import { h, show } from "../lesson/tree.js";

export class Notes {
  #say;
  #language;
  #onKey;
  /** @type {Window | null} */
  #window = null;

  /**
   * @param {Say} say
   * @param {string} language
   * @param {(event: KeyboardEvent) => void} onKey a clicker's keys go to whichever window has the focus
   */
  constructor(say, language, onKey) {
    this.#say = say;
    this.#language = language;
    this.#onKey = onKey;
  }

  /** Says whether the browser has allowed it. */
  open() {
    if (this.#window?.closed === false) {
      this.#window.focus();
      return true;
    }
    // A blank window shares this page's origin, even that of a file.
    this.#window = open("", "_blank", "popup,width=760,height=720");
    if (!this.#window) return false;
    const { document } = this.#window;
    document.title = this.#say("deck.notes");
    document.documentElement.lang = this.#language;
    document.head.append(Object.assign(document.createElement("style"), { textContent: style }));
    this.#window.addEventListener("keydown", this.#onKey);
    // A link would take this window away from the slides.
    document.addEventListener("click", (event) => event.preventDefault());
    return true;
  }

  /**
   * @param {Slide} slide
   * @param {string} sentence of the step on screen
   * @param {Slide} [next]
   */
  show({ name, notes, answer }, sentence, next) {
    if (this.#window?.closed !== false) return;
    const box = (/** @type {string} */ key, /** @type {Slide["notes"]} */ content) =>
      h("section", {}, h("p", { class: "tag" }, this.#say(key)), ...content);
    const view = h(
      "main",
      { class: "prose" },
      h("h1", {}, name),
      h("p", {}, h("b", {}, sentence)),
      answer && box("deck.coming", answer),
      ...notes,
      next && box("deck.then", [h("p", {}, next.name)]),
      h("p", { class: "tag" }, this.#say("deck.keys")),
    );
    show(this.#window.document.body, view);
  }

  close() {
    this.#window?.close();
  }
}
