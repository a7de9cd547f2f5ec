// Brings a lesson's markup to life. Stepping and predicting work at once, on stills; the live figure joins when it has come.
/** @import { Place, Plan, Say } from "./lesson.js" */
/** @import { Stage } from "./stage.js" */
import { guardButtons } from "../hands.js";
import { namedIn } from "./anchor.js";
import { GoalPanel } from "./goal.js";
import { firstPlace, join, scriptsOf, withAttempts } from "./place.js";
import { followPointing } from "./pointing.js";
import { prepareForPrint } from "./print.js";
import { Screen } from "./screen.js";
import { find } from "./tree.js";

/**
 * @typedef {object} Surroundings
 * @property {Say} say
 * @property {string} language of the figure
 * @property {(link: (base: string) => Promise<string>) => Promise<unknown>} openPlayground
 * @property {(file: string) => void} [openLesson] follows a link to another lesson file of the author's own
 * @property {Place} [place] where to resume
 * @property {number} [stop] where to start, by default the furthest reached
 * @property {(place: Place, stop: number) => void} [onMove] may add to the place's attempts
 * @property {(stop: number, option: number, isRight: boolean) => void} [onAnswer]
 * @property {(isMet: boolean) => void} [onVerdict] of the goal
 * @property {(stop: number) => Promise<unknown>} [present] shows the lesson to a room, from that stop
 */

export class Player {
  #root;
  #plan;
  #around;
  #place;
  #current = 0;
  #goalPanel;
  /** @type {Place | undefined} What starting over has put aside. */
  #beforeRestart;
  #screen;
  #closing = new AbortController();

  /**
   * @param {HTMLElement} root what view.js describes
   * @param {Plan} plan
   * @param {Surroundings} around
   */
  constructor(root, plan, around) {
    this.#root = root;
    this.#plan = plan;
    this.#around = around;
    this.#place = around.place ?? firstPlace();
    this.#goalPanel = plan.goal ? new GoalPanel(root, plan.goal, around.say, (isMet) => this.#judge(isMet)) : undefined;
    this.#screen = new Screen(root, { ...around, onLive: () => this.#draw(false), onWork: () => this.#followWork() });
    prepareForPrint(root, plan.figures, this.#screen, this.#closing.signal);
    find(this.#root, '[data-action="present"]').hidden = !around.present;
    guardButtons(root);
    root.addEventListener("click", (event) => {
      const button = event.target instanceof Element && event.target.closest("[data-action]");
      if (!(button instanceof HTMLElement)) return;
      event.preventDefault();
      this.#act(button);
    });
    followPointing(root, (target) => this.lab?.lightUp(target));
    this.#goTo(Math.min(around.stop ?? this.#place.reached, plan.figures.length - 1), false);
    root.classList.add("playing");
    /** Resolves once the live figure is there, or has failed to come. */
    this.ready = this.#screen.live();
  }

  /** The live figure's, once it has come. */
  get lab() {
    return this.#screen.shown?.lab;
  }

  close() {
    this.#closing.abort();
    this.#screen.close();
  }

  /** Brings the current stop into view. */
  scroll() {
    // If both do not fit, the stop's beginning wins.
    for (const part of [".stop.current + .way", ".stop.current"])
      find(this.#root, part).scrollIntoView({ block: "nearest" });
  }

  /** @param {number} stop */
  go(stop) {
    this.#goTo(Math.min(stop, this.#plan.figures.length - 1), false);
    this.scroll();
  }

  /** @param {Element} part of the prose, which may be in a stop that has not been reached */
  reveal(part) {
    const stop = part.closest("[data-stop]")?.getAttribute("data-stop");
    if (stop) this.go(Number(stop));
    part.scrollIntoView();
  }

  get #isAtGoal() {
    return Boolean(this.#goalPanel) && this.#current === this.#plan.figures.length - 1;
  }

  /** @param {HTMLElement} button */
  async #act(button) {
    const { action, option, step } = button.dataset;
    const stop = Number(button.closest("[data-stop]")?.getAttribute("data-stop") ?? this.#current);
    const href = button.getAttribute("href") ?? "";
    if (action === "open") return this.#around.openLesson?.(href);
    if (action === "reveal") {
      const heading = namedIn(this.#root, href);
      return heading && this.reveal(heading);
    }
    if (action === "restart") return this.#restart();
    if (action === "undo") return this.#undoRestart();
    if (action === "present") return this.#around.present?.(stop).catch((error) => this.#screen.report(error.message));
    if (action === "answer" && !(stop in this.#place.answers)) {
      this.#place.answers[stop] = Number(option);
      this.#around.onAnswer?.(stop, Number(option), button.hasAttribute("data-right"));
    }
    if (action === "answer" || action === "next") return this.#advance(stop + 1);
    if (action === "show" || stop !== this.#current) this.#goTo(stop, action === "show");
    const stage = (await this.#screen.live()) && this.#screen.shown;
    if (!stage) return;
    if (action === "line") stage.go(Number(step));
    if (action === "point") return this.#point(stage, `${button.dataset.pointsAt}`);
    if (action === "playground") {
      await this.#around
        .openPlayground((base) => stage.link(base))
        .catch((error) => this.#screen.report(error.message));
    } else if (this.#isAtGoal) this.#actAtGoal(action, Number(option));
  }

  /**
   * @param {Stage} stage
   * @param {string} target
   */
  #point(stage, target) {
    // The prose is about the end of its part.
    if (!this.#isAtGoal) stage.go(stage.lab.steps);
    stage.lab.lightUp(target);
  }

  /**
   * @param {string | undefined} action
   * @param {number} option
   */
  #actAtGoal(action, option) {
    const { goal, figures } = this.#plan;
    const { bench } = this.#screen;
    if (!goal || !bench) return;
    const { lab } = bench;
    if (action === "solve") return this.#screen.watch(goal.solution);
    if (action === "watch")
      return this.#screen.watch({ script: [lab.script, ...goal.trial].join("\n"), from: lab.steps });
    this.#draw(false);
    if (action === "check") this.#goalPanel?.check(lab);
    if (action === "return") find(this.#root, '[data-action="check"]').focus({ preventScroll: true });
    if (action === "retry" || action === "resume") {
      const work = this.#place.attempts?.[option];
      this.#place = withAttempts({ ...this.#place, work }, scriptsOf(this.#place));
      bench.show({ script: work ?? figures[this.#current].script, from: 0 }, false);
      find(this.#root, '[data-action="check"]').focus({ preventScroll: true });
      this.#save();
    }
  }

  /** @param {boolean} isMet */
  #judge(isMet) {
    if (isMet) this.#finish();
    this.#around.onVerdict?.(isMet);
  }

  #restart() {
    this.#beforeRestart = join(this.#place, this.#beforeRestart ?? this.#place);
    this.#startFrom(withAttempts({ ...firstPlace(), done: this.#place.done }, scriptsOf(this.#place)));
  }

  #undoRestart() {
    const place = join(this.#beforeRestart ?? this.#place, this.#place);
    this.#beforeRestart = undefined;
    this.#startFrom(place);
  }

  /** @param {Place} place */
  #startFrom(place) {
    this.#place = place;
    find(this.#root, '[data-action="undo"]').hidden = !this.#beforeRestart;
    this.#screen.clearBench();
    this.#advance(place.reached);
  }

  /** @param {number} stop one past the last ends a lesson that has no goal */
  #advance(stop) {
    const last = this.#plan.figures.length - 1;
    this.#place.reached = Math.max(this.#place.reached, stop);
    if (stop > last) this.#finish();
    this.#goTo(Math.min(stop, last), stop <= last);
    find(this.#root, ".stop.current").focus({ preventScroll: true });
    if (stop > last) find(this.#root, ".closing").scrollIntoView({ block: "nearest" });
    else this.scroll();
  }

  #finish() {
    this.#place.done = true;
    this.#save();
  }

  #save() {
    this.#around.onMove?.(this.#place, this.#current);
    this.#goalPanel?.list(this.#place.attempts ?? []);
  }

  /**
   * @param {number} stop
   * @param {boolean} played whether the figure plays the stop's steps
   */
  #goTo(stop, played) {
    this.#current = stop;
    this.#place.reached = Math.max(this.#place.reached, stop);
    for (const part of this.#root.querySelectorAll("[data-stop]")) {
      const own = Number(part.getAttribute("data-stop"));
      part.classList.toggle("ahead", own > this.#place.reached);
      part.classList.toggle("behind", own < this.#place.reached);
      const isCurrent = own === stop && part.matches(".stop");
      part.classList.toggle("current", isCurrent);
      part.ariaCurrent = isCurrent ? "step" : null;
      if (part.querySelector(".prediction")) this.#markAnswer(part, own);
    }
    this.#screen.resize();
    this.lab?.lightUp("");
    this.#draw(played);
    this.#save();
  }

  /**
   * @param {Element} way
   * @param {number} stop
   */
  #markAnswer(way, stop) {
    const options = [...way.querySelectorAll(".option")];
    const chosen = options[this.#place.answers[stop]];
    for (const option of options) option.ariaPressed = String(option === chosen);
    const verdict = find(this.#root, `.stop[data-stop="${stop + 1}"] .verdict`);
    const isRight = chosen?.hasAttribute("data-right");
    verdict.className = `verdict ${chosen ? (isRight ? "right" : "wrong") : ""}`;
    const key = chosen ? (isRight ? "reader.right" : "reader.wrong") : "reader.answer";
    verdict.firstElementChild?.replaceChildren(this.#around.say(key));
  }

  /** @param {boolean} played */
  #draw(played) {
    const figure = this.#plan.figures[this.#current];
    this.#screen.draw(figure, played, this.#isAtGoal ? (this.#place.work ?? figure.script) : undefined);
  }

  #followWork() {
    const lab = this.#screen.bench?.lab;
    if (!lab) return;
    const work = lab.draft ?? lab.script;
    this.#place.work = work === this.#plan.figures.at(-1)?.script ? undefined : work;
    this.#save();
    this.#goalPanel?.follow(lab);
  }
}
