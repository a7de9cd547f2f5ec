// Presents lessons to a room, by the keys that a clicker sends.
/** @import { Lesson, Say } from "../lesson/lesson.js" */
/** @import { Tree } from "../lesson/tree.js" */
/** @import { Slide } from "./slides.js" */
import style from "../../style/deck.css";
import { loadWholeCatalogue } from "../catalogue.js";
import { Stage } from "../lesson/stage.js";
import { button, find, h, show, toDom } from "../lesson/tree.js";
import { wordsOf } from "../lesson/words.js";
import { actionFor } from "./keys.js";
import { Notes } from "./notes.js";
import { showCode } from "./room.js";
import { slidesOf } from "./slides.js";

/** Slides are laid out at this size, and scaled to the window. */
const [WIDTH, HEIGHT] = [1280, 720];
/** Of a step with more parts, such as a long run, the rest come at once. */
const MOST_PARTS = 4;

const sheet = new CSSStyleSheet();
sheet.replaceSync(style);

/**
 * @typedef {Pick<Slide, "item" | "stop">} Spot
 * @typedef {object} Talk
 * @property {Lesson[]} lessons
 * @property {Spot} from
 * @property {string} language
 * @property {string} root the site's address
 * @property {(spot: Spot) => string | undefined} addressOf where the room can follow
 * @property {(spot: Spot) => void} [onMove]
 * @property {{ title: string, notes: Tree[], hasQuiz: boolean }} [course]
 */

/**
 * @param {Talk} talk
 * @returns {Promise<Spot>} where the host has left
 */
export async function present(talk) {
  const [catalogue, makeStage] = await Promise.all([loadWholeCatalogue(talk.language), Stage.prepare(talk.language)]);
  return new Promise((resolve) => new Deck(talk, wordsOf(catalogue), makeStage, resolve));
}

/** @type {(talk: Talk, say: Say) => Slide[]} */
function allSlides({ lessons, course, language, root }, say) {
  const slides = lessons.flatMap((lesson, item) => slidesOf(lesson, item, { say, language, root, isPlain: true }));
  if (!course) return slides;
  const { title, notes, hasQuiz } = course;
  const name = say(hasQuiz ? "deck.end.quiz" : "deck.end");
  const list = h("ol", {}, ...lessons.map((lesson) => h("li", {}, lesson.title)));
  return [
    { item: -1, stop: 0, kind: "title", name: title, text: [h("h1", {}, title), list], notes },
    ...slides,
    {
      item: lessons.length,
      stop: 0,
      kind: "end",
      name,
      text: [h("h1", {}, name), h("div", { class: "code" })],
      notes: [],
    },
  ];
}

class Deck {
  #talk;
  #say;
  #makeStage;
  #slides;
  #index = 0;
  #dialog = Object.assign(document.createElement("dialog"), { className: "deck" });
  #frame;
  #stage;
  /** @type {Stage | undefined} The copy in which the host answers a "what if". */
  #copy;
  #notes;

  /**
   * @param {Talk} talk
   * @param {Say} say
   * @param {Awaited<ReturnType<typeof Stage.prepare>>} makeStage
   * @param {(spot: Spot) => void} onLeave
   */
  constructor(talk, say, makeStage, onLeave) {
    this.#talk = talk;
    this.#say = say;
    this.#makeStage = makeStage;
    this.#slides = allSlides(talk, say);
    const host = document.body.appendChild(document.createElement("div"));
    const root = host.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    root.append(this.#dialog);
    this.#dialog.ariaLabel = say("course.present");
    this.#frame = show(this.#dialog, frameView(say, talk.language), this.#actions);
    this.#notes = new Notes(say, talk.language, (event) => this.#press(event));
    this.#stage = this.#mount("figure", () => this.#tell());

    const closing = new AbortController();
    const fit = () => this.#frame.style.setProperty("--fit", `${Math.min(innerWidth / WIDTH, innerHeight / HEIGHT)}`);
    addEventListener("resize", fit, { signal: closing.signal });
    // Before the page's own listeners, and the figure's.
    addEventListener("keydown", (event) => this.#press(event), { capture: true, signal: closing.signal });
    for (const type of ["hashchange", "pagehide"])
      addEventListener(type, this.#actions.leave, { signal: closing.signal });
    this.#dialog.addEventListener("click", () => this.#dialog.classList.remove("blanked"));
    this.#dialog.addEventListener("close", () => {
      if (this.#dialog.open) return;
      closing.abort();
      for (const part of [this.#stage, this.#copy, this.#notes]) part?.close();
      host.remove();
      if (document.fullscreenElement) document.exitFullscreen();
      onLeave(this.#slide);
    });
    fit();
    this.#open();
    const { item, stop } = talk.from;
    this.#go(
      Math.max(
        0,
        this.#slides.findIndex((slide) => slide.item === item && slide.stop === stop),
      ),
      false,
    );
  }

  /** A dialog that was opened before the page went full screen lies under it, so it is opened again. */
  async #open() {
    await document.documentElement.requestFullscreen?.().catch(() => {});
    this.#dialog.close();
    this.#dialog.showModal();
    this.#frame.focus();
  }

  get #slide() {
    return this.#slides[this.#index];
  }

  /** @type {Record<string, () => unknown>} */
  #actions = {
    next: () => this.#closeExtras() || this.#stepOn() || this.#go(this.#index + 1, false),
    back: () => this.#closeExtras() || this.#stepBack() || this.#go(this.#index - 1, true),
    "next-lesson": () => this.#goToLesson(this.#slide.item + 1),
    "lesson-before": () => this.#goToLesson(this.#slide.item - 1),
    first: () => this.#go(0, false),
    last: () => this.#go(this.#slides.length - 1, true),
    "full-screen": () => this.#open(),
    blank: () => this.#dialog.classList.add("blanked"),
    "what-if": () => this.#closeExtras() || this.#breakOut(),
    notes: () => this.#openNotes(),
    code: () => this.#closeExtras() || this.#askRoom(),
    escape: () => this.#closeExtras() || this.#dialog.close(),
    leave: () => this.#dialog.close(),
  };

  /** @param {KeyboardEvent} event */
  #press(event) {
    const action = actionFor(event, Boolean(this.#copy));
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    if (this.#dialog.classList.contains("blanked")) this.#dialog.classList.remove("blanked");
    else this.#actions[action]();
  }

  /**
   * @param {string} controls
   * @param {() => void} onChange
   */
  #mount(controls, onChange) {
    const stage = this.#makeStage(controls, onChange);
    stage.element.classList.add("presented");
    find(this.#frame, ".screen").replaceChildren(stage.element);
    return stage;
  }

  /** @param {number} item */
  #goToLesson(item) {
    this.#go(
      this.#slides.findIndex((slide) => slide.item === item),
      false,
    );
  }

  /**
   * @param {number} index
   * @param {boolean} isAtEnd whether a slide of steps opens on its last
   */
  async #go(index, isAtEnd) {
    const slide = this.#slides[index];
    if (!slide) return;
    this.#closeExtras();
    this.#index = index;
    const { kind, figure, item, text } = slide;
    const { lessons, course, onMove } = this.#talk;
    this.#frame.dataset.kind = kind;
    this.#frame.classList.toggle("pictured", Boolean(figure));
    find(this.#frame, ".where").textContent = lessons[item]?.title ?? course?.title ?? "";
    find(this.#frame, ".count").textContent = `${index + 1} / ${this.#slides.length}`;
    find(this.#frame, ".text").replaceChildren(...text.map(toDom));
    if (kind === "end" && course?.hasQuiz) this.#showCode(find(this.#frame, ".code"));
    onMove?.(slide);
    this.#tell();
    if (!figure) return;
    const isAsked = kind === "question" || this.#slides[index + 1]?.kind === "question";
    this.#stage.element.classList.toggle("predicting", isAsked);
    await this.#stage.show(figure, false);
    if (slide !== this.#slide || isAtEnd || !this.#hasSteps) return;
    this.#stage.go(figure.from);
    this.#stepOn();
  }

  /** A scene's set-up comes whole. */
  get #hasSteps() {
    return this.#slide.kind === "steps" && Boolean(this.#slide.figure?.from);
  }

  /** Says whether the slide had a step left. */
  #stepOn() {
    const { lab } = this.#stage;
    if (!this.#hasSteps || (lab.step === lab.steps && lab.part === undefined)) return false;
    if ((lab.part ?? 0) >= MOST_PARTS) this.#stage.go(lab.step);
    else this.#stage.next();
    return true;
  }

  #stepBack() {
    const { lab } = this.#stage;
    if (!this.#hasSteps) return false;
    // A whole step, however many parts it has.
    lab.go(lab.step, 1);
    lab.back();
    lab.go(lab.step);
    return lab.step > (this.#slide.figure?.from ?? 0);
  }

  #tell() {
    if (!this.#frame.isConnected) return;
    const sentence = this.#slide.kind === "steps" ? this.#stage.lab.sentence : "";
    find(this.#frame, ".sentence").textContent = sentence;
    this.#notes.show(this.#slide, sentence, this.#slides[this.#index + 1]);
  }

  #openNotes() {
    find(this.#frame, ".news").textContent = this.#notes.open() ? "" : this.#say("deck.notes.blocked");
    this.#tell();
  }

  /** On a slide without a figure, the lesson's nearest one is used. */
  #breakOut() {
    const { figure, item, stop } = this.#slide;
    const script = (figure ?? this.#slides.find((it) => it.item === item && it.stop === stop && it.figure)?.figure)
      ?.script;
    const { step, part } = this.#stage.lab;
    this.#frame.classList.add("breaking-out");
    this.#copy = this.#mount("full", () => {});
    this.#copy.lab.beginLoad(script ?? "", figure && step, figure && part);
  }

  /** @param {HTMLElement} host */
  #showCode(host) {
    const { addressOf, language, root } = this.#talk;
    host.hidden = false;
    showCode(host, addressOf(this.#slide), { say: this.#say, language, root });
  }

  #askRoom() {
    const scan = find(this.#frame, ".scan");
    this.#showCode(scan);
    const field = scan.querySelector("input");
    // What the host types next is the address, and no keys for the slides.
    if (field?.value === "") field.focus();
  }

  /** Closes the QR code and the copy, and says whether either was open. */
  #closeExtras() {
    const scan = find(this.#frame, ".scan");
    if (scan.hidden && !this.#copy) return false;
    scan.hidden = true;
    this.#copy?.close();
    this.#copy = undefined;
    this.#frame.classList.remove("breaking-out");
    find(this.#frame, ".screen").replaceChildren(this.#stage.element);
    this.#frame.focus();
    return true;
  }
}

/** @type {(say: Say, language: string) => Tree} */
function frameView(say, language) {
  const quiet = { class: "quiet" };
  const bar = h(
    "header",
    {},
    h("b", { class: "where" }),
    button("back", "‹", { ...quiet, "aria-label": say("ui.back") }),
    h("span", { class: "count" }),
    button("next", "›", { ...quiet, "aria-label": say("course.next") }),
    button("what-if", say("deck.what-if"), quiet),
    button("notes", say("deck.notes"), quiet),
    button("code", say("course.qr"), quiet),
    button("leave", say("present.leave"), quiet),
  );
  return h(
    "div",
    { class: "embedded slide", lang: language, tabindex: -1 },
    bar,
    h("p", { class: "news", role: "status" }),
    h("div", { class: "screen" }),
    h("div", { class: "panel", "aria-live": "polite" }, h("div", { class: "text" }), h("p", { class: "sentence" })),
    h("p", { class: "keys" }, say("deck.keys")),
    h(
      "p",
      { class: "return" },
      say("deck.what-if.keys"),
      button("what-if", say("deck.come-back"), { class: "primary" }),
    ),
    h("div", { class: "scan", hidden: true }),
  );
}
