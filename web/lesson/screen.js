// The figure beside a lesson's prose: stills at first, and once the wasm has come a live figure, or the reader's own lab.
/** @import { Figure, Say } from "./lesson.js" */
/** @import { Stage } from "./stage.js" */
import { BakedPlayer } from "../baked/player.js";
import { STEP_MS } from "./pace.js";
import { find } from "./tree.js";

export class Screen {
  #root;
  #around;
  /** @type {Promise<boolean> | undefined} */
  #loading;
  /** @type {Awaited<ReturnType<typeof Stage.prepare>> | undefined} */
  makeStage;
  /** @type {Stage | undefined} Plays the lesson's scripts, and copies of the reader's. */
  stage;
  /** @type {Stage | undefined} Holds the reader's script for the goal, and never any other. */
  bench;
  /** @type {Stage | undefined} One of the two. */
  shown;
  /** @type {BakedPlayer | undefined} Plays the stills until there is a stage. */
  #baked;
  #isClosed = false;

  /**
   * @param {HTMLElement} root the lesson
   * @param {{ say: Say, language: string, onLive: () => void, onWork: () => void }} around
   */
  constructor(root, around) {
    this.#root = root;
    this.#around = around;
  }

  /** Says whether the live figure has come. After a failure, the next call tries again. */
  live() {
    this.#loading ??= this.#openStage().catch(() => {
      this.#loading = undefined;
      this.report(this.#around.say("reader.unloaded"));
      return false;
    });
    return this.#loading;
  }

  async #openStage() {
    this.report(this.#around.say("reader.loading"));
    const { Stage } = await import("./stage.js");
    const makeStage = await Stage.prepare(this.#around.language);
    if (this.#isClosed) return false;
    this.makeStage = makeStage;
    this.stage = makeStage("player", () => this.#followLines());
    this.#around.onLive();
    return true;
  }

  /**
   * @param {Figure} figure of the current stop
   * @param {boolean} played
   * @param {string} [work] at the goal, the reader's script
   */
  draw(figure, played, work) {
    const isAsking = Boolean(this.#root.querySelector(".stop.current + .way:not(.behind) > .prediction"));
    for (const part of [this.#root, this.stage?.element]) part?.classList.toggle("predicting", isAsking);
    if (this.makeStage && work !== undefined) {
      if (!this.bench) {
        this.bench = this.makeStage("full", this.#around.onWork);
        this.bench.show({ ...figure, script: work }, false);
      }
      this.#put(this.bench, false);
    } else if (this.stage) {
      this.stage.show(figure, played);
      this.#put(this.stage, false);
    } else this.#drawStill(played);
  }

  /** @param {Parameters<Stage["show"]>[0]} figure plays in place of the reader's script, which stays as it is */
  watch(figure) {
    this.stage?.show(figure, true);
    this.#put(this.stage, true);
    find(this.#root, '[data-action="return"]').focus({ preventScroll: true });
    find(this.#root, ".columns > .figure").scrollIntoView({ block: "nearest" });
  }

  /** In one column the figure leaves room on the screen for the question, and is no taller than its still needs. */
  resize() {
    const { style } = find(this.#root, ".columns > .figure");
    const height = this.#root.querySelector(".stop.current .still svg + svg")?.getAttribute("height");
    style.setProperty("--below", `${find(this.#root, ".stop.current + .way").offsetHeight}px`);
    style.setProperty("--picture", height ? `${height}px` : "");
  }

  /** @param {boolean} played */
  #drawStill(played) {
    const still = this.#root.querySelector(".stop.current .still");
    if (!still) return;
    this.#baked?.pause();
    find(this.#root, ".screen").replaceChildren(still.cloneNode(true));
    this.#baked = new BakedPlayer(find(this.#root, ".screen .olb"));
    if (!played || this.#baked.last === 0 || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    this.#baked.go(0);
    this.#baked.play(STEP_MS);
  }

  /**
   * @param {Stage | undefined} stage
   * @param {boolean} isCopy whether it stands in for the reader's script
   */
  #put(stage, isCopy) {
    if (stage && stage !== this.shown) find(this.#root, ".screen").replaceChildren(stage.element);
    this.shown = stage;
    find(this.#root, '[data-action="return"]').hidden = !isCopy;
    this.report(isCopy ? this.#around.say("reader.watching") : "");
  }

  #followLines() {
    const { stage } = this;
    if (!stage) return;
    for (const line of this.#root.querySelectorAll(".lines button")) {
      const isShown = line.closest(".current") && line.getAttribute("data-step") === String(stage.lab.step);
      line.ariaCurrent = isShown ? "step" : null;
    }
  }

  /** @param {string} text */
  report(text) {
    find(this.#root, ".tools [role=status]").textContent = text;
  }

  clearBench() {
    if (this.shown === this.bench) this.shown = undefined;
    this.bench?.close();
    this.bench = undefined;
  }

  close() {
    this.#isClosed = true;
    this.stage?.close();
    this.clearBench();
    this.stage = this.shown = this.makeStage = undefined;
  }
}
