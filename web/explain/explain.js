// The dialog of "Explain my lag".
/** @import { Explainer } from "offsetlab-explain" */
/** @import { App } from "../app.js" */
/** @import { Visits } from "../visits.js" */
/** @import { View } from "./view.js" */
import style from "../../style/page/explain.css";
import { loadCatalogue } from "../catalogue.js";
import { readText } from "../read-text.js";
import { button, make, openDialog } from "../share/dom.js";
import { searchFixes } from "./fixes.js";
import { Inputs } from "./inputs.js";
import { newExplainer, withoutNames } from "./part.js";
import { accountView, findingView, partitionsView, problemsView, settingsView } from "./report.js";
import { verdictViews } from "./verdicts.js";

/** How many findings and rows are listed at a time. */
const PAGE = 120;
/** With more bytes than this, the page gets a frame in which to say that it is reading. */
const SLOW_BYTES = 1_000_000;

const sheet = new CSSStyleSheet();
sheet.replaceSync(style);
document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];

/**
 * @param {App} app
 * @param {(task: (visits: Visits) => unknown) => void} withVisits
 * @param {File[]} [files] dropped on the page
 */
export async function open(app, withVisits, files = []) {
  app.lab.pause();
  const explainer = await loadCatalogue(app.language)
    .then(newExplainer)
    .catch(() => app.lab.notify(app.say("page.unloaded")));
  if (explainer) new Dialog(app, withVisits, explainer).inputs.add(files);
}

class Dialog {
  #app;
  #withVisits;
  #explainer;
  #dialog;
  #most = PAGE;
  /** Ends what is still being done for the inputs before. */
  #work = new AbortController();
  #status = make("p", { className: "summary", role: "status" });
  #problems = make("div", { className: "refusal", role: "alert" });
  #account = make("details", { className: "account" });
  #filter = make("input", { type: "search", spellcheck: false, autocomplete: "off" });
  #profile = make("select");
  #profileField;
  #findings = make("ol", { className: "found" });
  #more = make("div");
  #rows = make("div");
  #partitions;
  #clients = make("div", { className: "clients" });
  #results;
  #replace = make("input", { type: "checkbox" });
  #hint = make("span", { className: "about" });
  #footer;

  /**
   * @param {App} app
   * @param {(task: (visits: Visits) => unknown) => void} withVisits
   * @param {Explainer} explainer
   */
  constructor(app, withVisits, explainer) {
    this.#app = app;
    this.#withVisits = withVisits;
    this.#explainer = explainer;
    this.inputs = new Inputs(app, () => this.#read());
    this.#filter.ariaLabel = this.#filter.placeholder = app.say("explain.filter");
    this.#filter.addEventListener("input", () => this.#list(PAGE));
    this.#profile.addEventListener("change", () => this.#read());
    this.#profileField = make("label", { className: "beside" }, app.say("explain.profile"), this.#profile);
    this.#partitions = make(
      "details",
      { className: "partitions" },
      make("summary", {}, app.say("explain.partitions")),
      this.#rows,
    );
    const choices = make("div", { className: "choices" }, this.#filter, this.#profileField);
    this.#results = make(
      "div",
      { className: "results" },
      choices,
      this.#findings,
      this.#partitions,
      this.#more,
      this.#clients,
    );
    this.#footer = make(
      "footer",
      {},
      button(app.say("explain.open"), () => this.#visit(explainer.script(this.#filter.value)), "primary"),
      make("label", { className: "beside" }, this.#replace, app.say("explain.replace")),
      this.#hint,
    );
    this.#dialog = openDialog(
      app,
      "explain",
      make("p", {}, app.say("explain.intro")),
      make(
        "p",
        { className: "private" },
        make("b", {}, app.say("explain.private")),
        " ",
        app.say("explain.private.why"),
      ),
      ...this.inputs.elements,
      this.#status,
      this.#problems,
      this.#account,
      this.#results,
      this.#footer,
    );
    this.#dialog.addEventListener("drop", (event) => this.#drop(event));
    this.#dialog.addEventListener("close", () => {
      this.#work.abort();
      explainer.free();
    });
  }

  /** @param {DragEvent} event which the page would take for a script */
  #drop(event) {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    document.documentElement.classList.remove("dropping");
    this.inputs.add(files);
  }

  async #read() {
    if (!this.#dialog.open) return;
    this.#work.abort();
    this.#work = new AbortController();
    const [{ signal }, { files }, app] = [this.#work, this.inputs, this.#app];
    const bytes = files.reduce((sum, file) => sum + file.size, 0);
    const refusal = this.#explainer.refuseSize(bytes);
    if (refusal || files.length === 0) return this.#showOnly("", refusal);
    try {
      if (bytes > SLOW_BYTES) {
        this.#showOnly(app.say("explain.reading"));
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      }
      const unreadable = (/** @type {File} */ file) => Promise.reject(new Error(app.say("file.unreadable", file.name)));
      const contents = await Promise.all(files.map((file) => readText(file).catch(() => unreadable(file))));
      if (signal.aborted) return;
      for (const [index, file] of files.entries()) this.#explainer.add(file.name, contents[index]);
      this.#explainer.read(this.#profile.value || undefined);
      this.#show(this.#list(PAGE), signal);
      if (await searchFixes(this.#explainer, app.language, signal)) this.#list(this.#most);
    } catch (error) {
      if (!signal.aborted) this.#showOnly("", /** @type {Error} */ (error).message);
    }
  }

  /** @param {string} status */
  #showOnly(status, problem = "") {
    this.#status.textContent = status;
    this.#problems.textContent = problem;
    this.#account.hidden = this.#results.hidden = this.#footer.hidden = true;
    if (!status) this.#filter.value = this.#profile.value = "";
  }

  /**
   * All that the filter has no say in.
   * @param {View} view
   * @param {AbortSignal} signal
   */
  #show(view, signal) {
    const app = this.#app;
    this.#status.textContent = view.summary;
    this.#problems.replaceChildren(...problemsView(app, view.problems));
    this.#account.replaceChildren(...accountView(app, view));
    this.#account.hidden = false;
    this.#results.hidden = view.read.length === 0;
    const chosen = this.#profile.value;
    const profiles = view.profiles.toSorted().map((name) => new Option(name, name, false, name === chosen));
    this.#profile.replaceChildren(new Option(app.say("explain.as-configured"), ""), ...profiles);
    this.#profileField.hidden = profiles.length === 0;
    this.#clients.replaceChildren(
      ...verdictViews(app, view.designs, (script, step) => this.#visit(script, step), signal),
      ...view.clients.map((client) => settingsView(app, client)),
    );
  }

  /** @param {number} most */
  #list(most) {
    const [app, filter] = [this.#app, this.#filter.value];
    /** @type {View} */
    const view = JSON.parse(this.#explainer.view(filter, most) ?? "");
    this.#most = most;
    this.#filter.hidden = !filter && view.rows.length === 0 && view.findings.length < 8;
    this.#findings.replaceChildren(...view.findings.map((finding) => findingView(app, finding)));
    this.#rows.replaceChildren(partitionsView(app, view.rows));
    this.#partitions.hidden = view.rows.length === 0;
    const left = Math.max(...view.more);
    this.#more.replaceChildren(
      ...(left > 0 ? [button(app.say("explain.show-more", String(left)), () => this.#list(this.#most + PAGE))] : []),
      ...(filter && view.findings.length === 0 ? [make("p", { className: "about" }, app.say("explain.no-match"))] : []),
    );
    this.#footer.hidden = this.#explainer.script(filter) === "";
    this.#hint.textContent = app.say(this.#explainer.isCut(filter) ? "explain.open-cut" : "explain.open.why");
    return view;
  }

  /**
   * @param {string} real
   * @param {number} [step]
   */
  async #visit(real, step) {
    const script = this.#replace.checked ? await withoutNames(real) : real;
    this.#dialog.close();
    this.#withVisits((visits) => visits.open({ script, step, about: "explain.scenario" }));
  }
}
