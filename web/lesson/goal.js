// The "now you try" part: says what the simulator finds at the end of the reader's script. It changes no script.
/** @import { Lab } from "../figure-wasm.js" */
/** @import { Plan, Say } from "./lesson.js" */
import { find, h, toDom } from "./tree.js";
import { attemptView } from "./view.js";

export class GoalPanel {
  #goal;
  #say;
  #checks;
  #outcome;
  #watch;
  #attempts;
  #onVerdict;
  /** The script that the verdict is about, and the attempts that are listed. */
  #judged = "";
  #listed = "";

  /**
   * @param {HTMLElement} root the lesson
   * @param {NonNullable<Plan["goal"]>} goal
   * @param {Say} say
   * @param {(isMet: boolean) => void} onVerdict called when there is a new one
   */
  constructor(root, goal, say, onVerdict) {
    this.#goal = goal;
    this.#say = say;
    this.#onVerdict = onVerdict;
    this.#checks = [...root.querySelectorAll(".checks > li")];
    this.#outcome = find(root, ".outcome");
    this.#watch = find(root, '[data-action="watch"]');
    this.#attempts = find(root, ".attempts");
  }

  /**
   * A verdict lasts until the script changes. A goal without a trial is ticked off as the reader acts.
   * @param {Lab} lab
   */
  follow(lab) {
    const script = JSON.stringify([lab.script, lab.draft]);
    if (script === this.#judged) return;
    this.#judged = script;
    this.#watch.hidden = true;
    const shortfalls = this.#goal.trial.length === 0 ? this.#judge(lab).shortfalls : [];
    this.#show(shortfalls, "");
  }

  /** @param {Lab} lab */
  check(lab) {
    this.follow(lab);
    const { shortfalls, refusal } = this.#judge(lab);
    this.#show(shortfalls, refusal ?? this.#say("reader.unmet"), shortfalls.filter(Boolean));
    this.#watch.hidden = this.#goal.trial.length === 0 || lab.draft !== undefined;
    this.#outcome.scrollIntoView({ block: "nearest" });
  }

  /** @param {string[]} attempts */
  list(attempts) {
    if (JSON.stringify(attempts) === this.#listed) return;
    this.#listed = JSON.stringify(attempts);
    this.#attempts.hidden = attempts.length === 0;
    const views = attempts.map((script, index) => toDom(attemptView(script, index, this.#say)));
    this.#attempts.lastElementChild?.replaceChildren(...views);
  }

  /**
   * @param {Lab} lab
   * @returns {{ shortfalls: string[], refusal?: string }} for each check, nothing if it holds or else why not
   */
  #judge(lab) {
    try {
      return { shortfalls: lab.judge(this.#goal.test) };
    } catch (error) {
      return { shortfalls: [], refusal: /** @type {Error} */ (error).message };
    }
  }

  /**
   * @param {string[]} shortfalls none if nothing was judged
   * @param {string} otherwise the verdict, unless the goal is met
   * @param {string[]} reasons
   */
  #show(shortfalls, otherwise, reasons = []) {
    for (const [index, item] of this.#checks.entries()) item.classList.toggle("met", shortfalls[index] === "");
    const isMet = shortfalls.length > 0 && !shortfalls.some(Boolean);
    const verdict = isMet ? this.#say("reader.met") : otherwise;
    this.#outcome.classList.toggle("met", isMet);
    // Writing the same words again would have a screen reader repeat them.
    if (this.#outcome.textContent === verdict + reasons.join("")) return;
    const list = reasons.length > 0 ? [h("ul", {}, ...reasons.map((reason) => h("li", {}, reason)))] : [];
    this.#outcome.replaceChildren(verdict, ...list.map(toDom));
    if (verdict) this.#onVerdict(isMet);
  }
}
