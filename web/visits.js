// Keeps the user's own work apart from a link or a file that they open. The visit, with their edits
// to it, lives in the history entry, so that Back and reload do what one expects.
/** @import { App } from "./app.js" */
import { largestScript, readFile, readLink, startLinks } from "./parts/link.js";
import { button, make } from "./share/dom.js";

/**
 * @typedef {{ script: string, step?: number, language?: string, file?: string, about?: string }} Visit
 * `about` is the catalogue key of what the bar says, for a script that the page has made.
 */

/** Browsers refuse a page that rewrites its history entry too often. */
const PAUSE_MS = 400;

const bareAddress = () => location.href.split("#")[0];

export { startLinks };

export class Visits {
  #app;
  #bar = make("aside", { id: "visit" });
  /** @type {Visit | undefined} */
  #visit;
  /** @type {Visit} The user's work during a visit, since storage may be blocked. */
  #own = { script: "" };
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #pause;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    const rememberSoon = () => {
      clearTimeout(this.#pause);
      this.#pause = setTimeout(() => this.#remember(), PAUSE_MS);
    };
    app.addEventListener("change", rememberSoon);
    app.addEventListener("language", rememberSoon);
    app.addEventListener("language", () => this.#showBar());
    addEventListener("popstate", () => clearTimeout(this.#pause));
    addEventListener("beforeunload", () => this.#remember());
  }

  /** Shows what the address or its history entry holds. */
  async followHistory() {
    const { hash } = location;
    if (history.state?.visit || !hash) return this.#show(history.state?.visit);
    this.#show(undefined);
    const visit = await this.#attempt(() => readLink(this.#words, hash));
    if (visit && location.hash === hash) this.#show(visit);
  }

  /** @param {Visit} visit */
  open(visit) {
    this.#navigate({ language: this.#app.language, ...visit });
  }

  /** @param {string} url */
  async openLink(url) {
    const visit = await this.#attempt(() => readLink(this.#words, url));
    if (visit) this.#navigate(visit);
  }

  /** @param {File[]} files */
  async openFiles([file, ...others]) {
    const app = this.#app;
    // Taken for a script, a configuration would put its secrets into the history and, if kept, into storage.
    if (/\.(log|properties|ya?ml)$/i.test(file.name)) {
      const explain = await import("./explain/explain.js").catch(() => app.lab.notify(app.say("page.unloaded")));
      return explain?.open(app, (task) => task(this), [file, ...others]);
    }
    const visit = await this.#attempt(async () => {
      if (others.length > 0) throw new Error(app.say("file.several"));
      const largest = await largestScript(this.#words);
      if (file.size > largest) throw new Error(app.say("file.too-large", file.name, String(largest / 1e6)));
      const script = await readFile(this.#words, file, "script");
      return /^\s*(https?|file):\/\//i.test(script) ? readLink(this.#words, script) : { script, file: file.name };
    });
    if (visit) this.#navigate(visit);
  }

  /** The lab may be replaced while a download is under way. */
  get #words() {
    return { say: (/** @type {string} */ key, /** @type {string[]} */ values) => this.#app.say(key, ...values) };
  }

  /**
   * @param {() => Promise<Visit>} read
   * @returns {Promise<Visit | void>} nothing, and a notice, if it fails
   */
  #attempt(read) {
    return read().catch((error) => this.#app.lab.notify(this.#app.say("visit.untouched", error.message)));
  }

  /** @param {Visit | undefined} visit */
  #navigate(visit) {
    this.#remember();
    history.pushState({ visit }, "", bareAddress());
    this.#show(visit);
  }

  /** @param {Visit | undefined} visit without one, the user's own work */
  #show(visit) {
    if (!visit && !this.#visit) return;
    if (!this.#visit) this.#own = this.#snapshot();
    this.#begin(visit);
    this.#app.speak(visit?.language);
  }

  /** @param {Visit | undefined} visit */
  #begin(visit) {
    const { script, step } = visit ?? this.#own;
    this.#visit = visit;
    this.#app.visiting = Boolean(visit);
    this.#app.remount();
    this.#app.lab.load(script, step, true);
    this.#showBar();
  }

  /** The work that it replaces stays one Undo away. */
  #keep() {
    const { script, step } = this.#snapshot();
    history.replaceState(null, "", bareAddress());
    this.#begin(undefined);
    this.#app.lab.load(script, step, true);
    this.#app.lab.notify(this.#app.say("visit.kept"), true);
  }

  #snapshot() {
    return { script: this.#app.text, step: this.#app.lab.step };
  }

  #remember() {
    if (!this.#visit) return;
    history.replaceState({ visit: { ...this.#visit, ...this.#snapshot(), language: this.#app.language } }, "");
  }

  #showBar() {
    const app = this.#app;
    if (!this.#visit) return this.#bar.remove();
    const { file, about } = this.#visit;
    this.#bar.ariaLabel = file ? app.say("visit.file", file) : app.say(about ?? "visit.link");
    this.#bar.replaceChildren(
      make("span", {}, this.#bar.ariaLabel),
      button(app.say("visit.keep"), () => this.#keep()),
      button(app.say("visit.back"), () => this.#navigate(undefined)),
    );
    app.host.before(this.#bar);
  }
}
