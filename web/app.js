// What every part of the page works with: the lab and its language.
import { Lab } from "offsetlab-wasm";
import { loadCatalogue, lookUpIn } from "./catalogue.js";
import { preferredLanguage } from "./language.js";

/** Fires `change` after the script, the step or playback changed, and `language` after the language did. */
export class App extends EventTarget {
  host = /** @type {HTMLElement} */ (document.querySelector("main"));
  /** Whether the lab holds a link or a file, rather than the user's own work. */
  visiting = false;
  #wanted;
  /** All of it, or the opening words. */
  #catalogue;

  /**
   * @param {string} language
   * @param {string} catalogue
   */
  constructor(language, catalogue) {
    super();
    this.language = language;
    this.#wanted = language;
    this.#catalogue = catalogue;
    this.lab = this.#mount();
  }

  #mount() {
    const controls = document.documentElement.classList.contains("presenting") ? "player" : "full";
    const announce = () => this.dispatchEvent(new Event("change"));
    return new Lab(this.host, this.#catalogue, controls, announce, lookUpIn(this.language));
  }

  /** Starts again with an empty lab, whose Undo cannot reach what was there before. */
  remount() {
    this.lab.free();
    this.lab = this.#mount();
  }

  /** The script as the editor shows it, whether or not it runs. */
  get text() {
    return this.lab.draft ?? this.lab.script;
  }

  /**
   * @param {string} key
   * @param {...string} values
   */
  say(key, ...values) {
    return this.lab.say(key, values);
  }

  /** @param {string} [wish] without one, or without its catalogue, the user's own language */
  async speak(wish) {
    const language = preferredLanguage(wish);
    this.#wanted = language;
    if (language === this.language) return;
    const catalogue = await loadCatalogue(language).catch(() => this.lab.notify(this.say("page.unloaded")));
    if (!catalogue || language !== this.#wanted) return;
    this.language = language;
    this.#catalogue = catalogue;
    this.lab.setCatalogue(catalogue);
    this.dispatchEvent(new Event("language"));
  }

  /** @param {() => void} write called now, and again after each change of language */
  inEachLanguage(write) {
    this.addEventListener("language", write);
    write();
  }
}
