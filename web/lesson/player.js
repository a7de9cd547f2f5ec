// Brings a lesson's markup to life. Stepping and predicting work at once, on stills; the live figure joins when it has come.
/** @import { Place, Plan, Say } from "./lesson.js" */
/** @import { Stage } from "./stage.js" */
import { BakedPlayer } from "../baked/player.js";
import { guardButtons } from "../hands.js";
import { namedIn } from "./anchor.js";
import { GoalDesk } from "./goal.js";
import { STEP_MS } from "./pace.js";
import { firstPlace, join, scriptsOf, withAttempts } from "./place.js";
import { followPointing } from "./pointing.js";

/**
 * @typedef {object} Surroundings
 * @property {Say} say
 * @property {string} language of the figure
 * @property {(link: (base: string) => Promise<string>) => Promise<unknown>} openPlayground
 * @property {(file: string) => void} [openLesson] follows a link to another lesson file of the author's own
 * @property {Place} [place] where to resume
 * @property {number} [stop] where to start, by default the furthest reached
 * @property {(place: Place, stop: number) => void} [onMove] may add to the place's attempts
 */

export class Player {
  #root;
  #plan;
  #around;
  #place;
  #current = 0;
  #desk;
  /** @type {Place | undefined} What starting over has put aside. */
  #beforeRestart;
  /** @type {Promise<boolean> | undefined} */
  #loading;
  /** @type {Awaited<ReturnType<typeof Stage.prepare>> | undefined} */
  #makeStage;
  /** @type {Stage | undefined} Plays the lesson's scripts, and copies of the reader's. */
  #stage;
  /** @type {Stage | undefined} Holds the reader's script for the goal, and never any other. */
  #bench;
  /** @type {Stage | undefined} One of the two. */
  #shown;
  /** @type {BakedPlayer | undefined} Plays the stills until there is a stage. */
  #baked;
  #isClosed = false;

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
    this.#desk = plan.goal ? new GoalDesk(root, plan.goal, around.say, () => this.#finish()) : undefined;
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
    this.ready = this.#live();
  }

  /** The live figure's, once it has come. */
  get lab() {
    return this.#shown?.lab;
  }

  close() {
    this.#isClosed = true;
    this.#stage?.close();
    this.#clearBench();
    this.#stage = this.#shown = this.#makeStage = undefined;
  }

  #clearBench() {
    if (this.#shown === this.#bench) this.#shown = undefined;
    this.#bench?.close();
    this.#bench = undefined;
  }

  /** Brings the current stop into view. */
  scroll() {
    // If both do not fit, the stop's beginning wins.
    for (const part of [".stop.current + .way", ".stop.current"]) this.#find(part).scrollIntoView({ block: "nearest" });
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
    const href = button.getAttribute("href") ?? "";
    if (action === "open") return this.#around.openLesson?.(href);
    if (action === "reveal") {
      const heading = namedIn(this.#root, href);
      return heading && this.reveal(heading);
    }
    if (action === "restart") return this.#restart();
    if (action === "undo") return this.#undoRestart();
    if (action === "answer") this.#place.answers[stop] ??= Number(option);
    if (action === "answer" || action === "next") return this.#advance(stop + 1);
    if (action === "show" || stop !== this.#current) this.#goTo(stop, action === "show");
    const stage = (await this.#live()) && this.#shown;
    if (!stage) return;
    if (action === "line") stage.go(Number(step));
    if (action === "point") return this.#point(stage, `${button.dataset.pointsAt}`);
    if (action === "playground") {
      await this.#around.openPlayground((base) => stage.link(base)).catch((error) => this.#report(error.message));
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
    if (!goal || !this.#bench) return;
    const { lab } = this.#bench;
    if (action === "solve") return this.#watch(goal.solution);
    if (action === "watch") return this.#watch({ script: [lab.script, ...goal.trial].join("\n"), from: lab.steps });
    this.#draw(false);
    if (action === "check") this.#desk?.check(lab);
    if (action === "return") this.#find('[data-action="check"]').focus({ preventScroll: true });
    if (action === "retry" || action === "resume") {
      const work = this.#place.attempts?.[option];
      this.#place = withAttempts({ ...this.#place, work }, scriptsOf(this.#place));
      this.#bench.show({ script: work ?? figures[this.#current].script, from: 0 }, false);
      this.#find('[data-action="check"]').focus({ preventScroll: true });
      this.#save();
    }
  }

  /** @param {Parameters<Stage["show"]>[0]} figure plays in place of the reader's script, which stays as it is */
  #watch(figure) {
    this.#stage?.show(figure, true);
    this.#put(this.#stage);
    this.#find('[data-action="return"]').focus({ preventScroll: true });
    this.#find(".columns > .figure").scrollIntoView({ block: "nearest" });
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
    this.#find('[data-action="undo"]').hidden = !this.#beforeRestart;
    this.#clearBench();
    this.#advance(place.reached);
  }

  /** @param {number} stop one past the last ends a lesson that has no goal */
  #advance(stop) {
    const last = this.#plan.figures.length - 1;
    this.#place.reached = Math.max(this.#place.reached, stop);
    if (stop > last) this.#finish();
    this.#goTo(Math.min(stop, last), stop <= last);
    this.#find(".stop.current").focus({ preventScroll: true });
    if (stop > last) this.#find(".closing").scrollIntoView({ block: "nearest" });
    else this.scroll();
  }

  #finish() {
    this.#place.done = true;
    this.#save();
  }

  #save() {
    this.#around.onMove?.(this.#place, this.#current);
    this.#desk?.list(this.#place.attempts ?? []);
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
    this.#sizeFigure();
    this.lab?.lightUp("");
    this.#draw(played);
    this.#save();
  }

  /** In one column the figure leaves room on the screen for the question, and is no taller than its still needs. */
  #sizeFigure() {
    const { style } = this.#find(".columns > .figure");
    const height = this.#root.querySelector(".stop.current .still svg + svg")?.getAttribute("height");
    style.setProperty("--below", `${this.#find(".stop.current + .way").offsetHeight}px`);
    style.setProperty("--picture", height ? `${height}px` : "");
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
    if (this.#makeStage && this.#isAtGoal) {
      if (!this.#bench) {
        this.#bench = this.#makeStage("full", () => this.#followWork());
        this.#bench.show({ ...figure, script: this.#place.work ?? figure.script }, false);
      }
      this.#put(this.#bench);
    } else if (this.#stage) {
      this.#stage.show(figure, played);
      this.#put(this.#stage);
    } else this.#drawStill(played);
  }

  /** @param {boolean} played */
  #drawStill(played) {
    const still = this.#root.querySelector(".stop.current .still");
    if (!still) return;
    this.#baked?.pause();
    this.#find(".screen").replaceChildren(still.cloneNode(true));
    this.#baked = new BakedPlayer(this.#find(".screen .olb"));
    if (!played || this.#baked.last === 0 || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    this.#baked.go(0);
    this.#baked.play(STEP_MS);
  }

  /** @param {Stage | undefined} stage */
  #put(stage) {
    if (stage && stage !== this.#shown) this.#find(".screen").replaceChildren(stage.element);
    this.#shown = stage;
    const isCopy = this.#isAtGoal && stage !== this.#bench;
    this.#find('[data-action="return"]').hidden = !isCopy;
    this.#report(isCopy ? this.#around.say("reader.watching") : "");
  }

  #followLines() {
    const stage = this.#stage;
    if (!stage) return;
    for (const line of this.#root.querySelectorAll(".lines button")) {
      const isShown = line.closest(".current") && line.getAttribute("data-step") === String(stage.lab.step);
      line.ariaCurrent = isShown ? "step" : null;
    }
  }

  #followWork() {
    const lab = this.#bench?.lab;
    if (!lab) return;
    const work = lab.draft ?? lab.script;
    this.#place.work = work === this.#plan.figures.at(-1)?.script ? undefined : work;
    this.#save();
    this.#desk?.follow(lab);
  }

  /** After a failure, the next call tries again. */
  #live() {
    this.#loading ??= this.#openStage().catch(() => {
      this.#loading = undefined;
      this.#report(this.#around.say("reader.unloaded"));
      return false;
    });
    return this.#loading;
  }

  async #openStage() {
    this.#report(this.#around.say("reader.loading"));
    const { Stage } = await import("./stage.js");
    const makeStage = await Stage.prepare(this.#around.language);
    if (this.#isClosed) return false;
    this.#makeStage = makeStage;
    this.#stage = makeStage("player", () => this.#followLines());
    this.#draw(false);
    return true;
  }

  /** @param {string} text */
  #report(text) {
    this.#find(".tools [role=status]").textContent = text;
  }
}
