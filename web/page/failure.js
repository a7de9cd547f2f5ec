// Tells of a wasm that has not come, or has panicked, and offers the script. It needs neither that nor the network.
import { saveFile } from "../save-file.js";
import { keys, read, readInTab, writeInTab } from "../storage.js";

/** @returns {string | undefined} */
function latestScript() {
  // The editor may hold the very keystroke that the lab died of.
  const editor = /** @type {HTMLTextAreaElement | null} */ (
    document.querySelector(".editor :is(textarea, [role=textbox])")
  );
  const parse = (/** @type {string | null} */ text) => {
    try {
      return JSON.parse(text ?? "");
    } catch {}
  };
  const entries = keys()
    .filter((key) => /^(script\.|work$)/.test(key))
    .map((key) => parse(read(key)));
  const [last] = entries.sort((one, other) => other?.changed - one?.changed);
  return editor?.value || (history.state?.visit ?? parse(readInTab("shown")) ?? last)?.script;
}

export class FailureScreen {
  #screen = /** @type {HTMLElement} */ (document.getElementById("failure"));
  #hasPanicked = false;

  constructor() {
    addEventListener("offsetlab-panic", (event) => this.#showPanic(/** @type {CustomEvent} */ (event).detail));
    // Running out of memory or of stack traps with no panic.
    const check = (/** @type {unknown} */ error) =>
      error instanceof WebAssembly.RuntimeError && this.#showPanic(error.message);
    addEventListener("error", (event) => check(event.error));
    addEventListener("unhandledrejection", (event) => check(event.reason));
  }

  /** It stands above the page, which goes on working. */
  showUnloaded() {
    document.getElementById("loading")?.remove();
    this.#show();
  }

  /** @param {string} message */
  #showPanic(message) {
    if (this.#hasPanicked) return;
    this.#hasPanicked = true;
    this.#show(message);
    document.documentElement.className = "";
    const main = document.createElement("main");
    main.append(this.#screen);
    document.body.replaceChildren(main);
  }

  /** @param {string} [panic] */
  #show(panic = "") {
    const [unloadable, panicked, message, rescue, afresh] = /** @type {HTMLElement[]} */ ([...this.#screen.children]);
    const script = latestScript();
    unloadable.hidden = this.#hasPanicked;
    panicked.hidden = message.hidden = afresh.hidden = !this.#hasPanicked;
    message.textContent = panic;
    rescue.hidden = !script;
    rescue.onclick = () => saveFile("scenario.lab", new Blob([script ?? ""]));
    // Saved work that panics would otherwise do so at every reload.
    afresh.onclick = () => {
      if (script) writeInTab("rescued", script);
      location.replace(location.pathname);
    };
    this.#screen.hidden = false;
  }
}
