// Brings a lesson's markup to life. Stepping and predicting work at once, on stills; the live figure joins when it has come.
/** @import { Place, Plan, Say } from "./lesson.js" */
/** @import { Stage } from "./stage.js" */
import { guardButtons } from "../hands.js";
import { GoalDesk } from "./goal.js";

/**
 * @typedef {object} Surroundings
 * @property {Say} say
 * @property {string} language of the figure
 * @property {(link: (base: string) => Promise<string>) => Promise<unknown>} openPlayground
 * @property {Place} [place] where to resume
 * @property {(place: Place, stop: number) => void} [onMove]
 */

export class Player {
  #root;
  #plan;
  #around;
  #place;
  #current = 0;
  #desk;
  /** @type {Promise<Stage | undefined> | undefined} */
  #loading;
  /** @type {Stage | undefined} */
  #stage;
  #isClosed = false;

  /**
   * @param {HTMLElement} root what view.js describes
   * @param {Plan} plan
   * @param {Surroundings} around
   * @param {number} [stop] where to start, by default the furthest reached
   */
  constructor(root, plan, around, stop) {
    this.#root = root;
    this.#plan = plan;
    this.#around = around;
    this.#place = around.place ?? { reached: 0, answers: {}, done: false };
    this.#desk = plan.goal ? new GoalDesk(root, plan.goal, around.say, () => this.#finish()) : undefined;
    guardButtons(root);
    root.addEventListener("click", ({ target }) => {
      const button = target instanceof Element && target.closest("[data-action]");
      if (button instanceof HTMLElement) this.#act(button);
    });
    this.#goTo(Math.min(stop ?? this.#place.reached, plan.figures.length - 1), false);
    root.classList.add("playing");
    /** Resolves once the live figure is there, or has failed to come. */
    this.ready = this.#live();
  }

  /** The live figure's, once it has come. */
  get lab() {
    return this.#stage?.lab;
  }

  close() {
    this.#isClosed = true;
    this.#stage?.close();
    this.#stage = undefined;
  }

  /** Brings the current stop into view. */
  scroll() {
    // If both do not fit, the stop's beginning wins.
    for (const part of [".stop.current + .way", ".stop.current"]) this.#find(part).scrollIntoView({ block: "nearest" });
  }

  /** @param {string} selector */
  #find(selector) {
    return /** @type {HTMLElement} */ (this.#root.querySelector(selector));
  }

  get #isAtGoal() {
    return Boolean(this.#desk) && this.#current === this.#plan.figures.length - 1;
  }

  /** @param {HTMLElement} button */
  async #act(button) {
    const { action, option, step } = button.dataset;
    const stop = Number(button.closest("[data-stop]")?.getAttribute("data-stop") ?? this.#current);
    const start = this.#plan.figures[stop];
    if (action === "restart") return this.#restart();
    if (action === "answer") this.#place.answers[stop] ??= Number(option);
    if (action === "answer" || action === "next") return this.#advance(stop + 1);
    if (action === "show" || stop !== this.#current) this.#goTo(stop, action === "show");
    const stage = await this.#live();
    if (!stage) return;
    if (action === "line") stage.go(Number(step));
    if (action === "check") this.#desk?.check(stage);
    if (action === "retry") this.#desk?.retry(stage, start);
    if (action === "solve" && this.#plan.goal) stage.show(this.#plan.goal.solution, { controls: "full", played: true });
    if (action === "playground") {
      await this.#around.openPlayground((base) => stage.link(base)).catch((error) => this.#report(error.message));
    }
  }

  #restart() {
    this.#place = { reached: 0, answers: {}, done: this.#place.done };
    this.#advance(0);
  }

  /** @param {number} stop one past the last ends a lesson that has no goal */
  #advance(stop) {
    const last = this.#plan.figures.length - 1;
    this.#place.reached = Math.max(this.#place.reached, stop);
    if (stop > last) this.#finish();
    this.#goTo(Math.min(stop, last), stop <= last);
    this.#find(".stop.current").focus({ preventScroll: true });
    this.scroll();
  }

  #finish() {
    this.#place.done = true;
    this.#around.onMove?.(this.#place, this.#current);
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
    this.#draw(played);
    this.#around.onMove?.(this.#place, stop);
  }

  /**
   * @param {Element} way
   * @param {number} stop
   */
  #markAnswer(way, stop) {
    const options = [...way.querySelectorAll(".option")];
    const chosen = options[this.#place.answers[stop]];
    for (const option of options) option.ariaPressed = String(option === chosen);
    const verdict = this.#find(`.stop[data-stop="${stop + 1}"] .verdict`);
    const isRight = chosen?.hasAttribute("data-right");
    verdict.className = `verdict ${chosen ? (isRight ? "right" : "wrong") : ""}`;
    const key = chosen ? (isRight ? "reader.right" : "reader.wrong") : "reader.answer";
    verdict.firstElementChild?.replaceChildren(this.#around.say(key));
  }

  /** @param {boolean} played */
  #draw(played) {
    const figure = this.#plan.figures[this.#current];
    const isAsking = Boolean(this.#root.querySelector(".stop.current + .way:not(.behind) > .prediction"));
    for (const part of [this.#root, this.#stage?.element]) part?.classList.toggle("predicting", isAsking);
    if (this.#stage && this.#isAtGoal) {
      this.#stage.show({ ...figure, script: this.#place.work ?? figure.script }, { controls: "full", played: false });
    } else if (this.#stage) {
      this.#stage.show(figure, { controls: "player", played });
    } else {
      const still = this.#root.querySelector(".stop.current .still");
      if (still) this.#find(".screen").replaceChildren(still.cloneNode(true));
    }
  }

  #follow() {
    const stage = this.#stage;
    if (!stage) return;
    for (const line of this.#root.querySelectorAll(".lines button")) {
      const isShown = line.closest(".current") && line.getAttribute("data-step") === String(stage.lab.step);
      line.ariaCurrent = isShown ? "step" : null;
    }
    if (!this.#isAtGoal) return;
    const work = this.#desk?.follow(stage);
    this.#place.work = work === this.#plan.figures[this.#current].script ? undefined : work;
    this.#around.onMove?.(this.#place, this.#current);
  }

  /** After a failure, the next call tries again. */
  #live() {
    this.#loading ??= this.#openStage().catch(() => {
      this.#loading = undefined;
      this.#report(this.#around.say("reader.unloaded"));
      return undefined;
    });
    return this.#loading;
  }

  async #openStage() {
    this.#report(this.#around.say("reader.loading"));
    const { Stage } = await import("./stage.js");
    const stage = await Stage.open(this.#around.language, () => this.#follow());
    if (this.#isClosed) return void stage.close();
    this.#stage = stage;
    this.#find(".screen").replaceChildren(stage.element);
    this.#draw(false);
    this.#report("");
    return stage;
  }

  /** @param {string} text */
  #report(text) {
    this.#find(".tools [role=status]").textContent = text;
  }
}
