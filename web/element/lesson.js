// The inside of <offset-lab lesson="...">.
/** @import { Entry, Say } from "../lesson/lesson.js" */
/** @import { Player } from "../lesson/player.js" */

import { chooseLanguage, loadCatalogue } from "../catalogue.js";
import { stateOf } from "../figure-wasm.js";
import { framing } from "../lesson/framing.js";
import { mountLesson } from "../lesson/mount.js";
import { guestFrame } from "../lesson/shadow.js";
import { wordsOf } from "../lesson/words.js";

const SITE = new URL("../", import.meta.url).href;

export class LessonFigure {
  #host;
  #root;
  #frame;
  /** @type {Player | undefined} */
  #player;
  /** @type {import("../lesson/lesson.js").Place | undefined} Kept over a change of language, and never stored. */
  #place;
  #name = "";
  #turn = 0;

  /**
   * @param {HTMLElement} host
   * @param {ShadowRoot} root
   */
  constructor(host, root) {
    this.#host = host;
    this.#root = root;
    this.#frame = guestFrame(root);
  }

  async open() {
    const turn = ++this.#turn;
    const language = chooseLanguage([this.#host.lang, this.#host.closest("[lang]")?.getAttribute("lang")]);
    const say = wordsOf(await loadCatalogue(language));
    const setting = { say, language, root: SITE };
    const name = this.#host.getAttribute("lesson")?.trim() ?? "";
    const entry = name.includes(".") ? undefined : await fetchEntry(name, language, say);
    const lesson = entry?.lesson ?? (await fetchOwn(new URL(name, document.baseURI), language, say));
    if (turn !== this.#turn) return;
    if (name !== this.#name) this.#place = undefined;
    this.#name = name;
    this.#player?.close();
    this.#player = await mountLesson(this.#frame, lesson, {
      ...setting,
      ...(entry && framing(entry, setting)),
      isGuest: true,
      place: this.#place,
      onMove: (place) => {
        this.#place = place;
      },
      onAnswer: (stop, option, right) =>
        this.#tell("offsetlab-answer", { lesson: name, part: stop + 1, option, right }),
      onVerdict: (met) => this.#tell("offsetlab-goal", { lesson: name, met }),
      openLesson: (file) => this.#host.setAttribute("lesson", new URL(file, new URL(name, document.baseURI)).href),
      openPlayground: async (link) => open(await link(SITE), "_blank", "noopener"),
    });
    for (const link of this.#frame.querySelectorAll("a")) link.target = "_blank";
    this.#root.replaceChildren(this.#frame);
    if (!(await this.#player.ready) || turn !== this.#turn) return;
    this.#tell("offsetlab-ready", this.state);
  }

  /** @type {(type: keyof import("./offset-lab.js").OffsetLabEventMap, detail: unknown) => void} */
  #tell(type, detail) {
    this.#host.dispatchEvent(new CustomEvent(type, { bubbles: true, detail }));
  }

  close() {
    this.#turn++;
    this.#player?.close();
    this.#player = undefined;
  }

  get state() {
    return stateOf(this.#player?.lab);
  }

  get script() {
    return this.#player?.lab?.script;
  }
}

/**
 * @param {URL} url
 * @param {Say} say
 */
async function fetchFile(url, say) {
  const response = await fetch(url).catch(() => undefined);
  if (!response) throw new Error(say("reader.unreachable", url.href));
  if (!response.ok) throw new Error(say("reader.refused", url.href, response.status));
  return response;
}

/**
 * @param {string} slug
 * @param {string} language
 * @param {Say} say
 * @returns {Promise<Entry>}
 */
async function fetchEntry(slug, language, say) {
  if (!SITE_LESSONS.slugs.includes(slug)) throw new Error(say("reader.no-such-lesson", slug));
  return (await fetchFile(new URL(`${SITE_LESSONS.folder}/${language}/${slug}.json`, import.meta.url), say)).json();
}

/**
 * @param {URL} url of a Markdown file
 * @param {string} language
 * @param {Say} say
 */
async function fetchOwn(url, language, say) {
  const { compileLesson, readSource } = await import("../lesson/files.js");
  const fetchSource = async (/** @type {URL} */ url) => {
    const response = await fetchFile(url, say);
    return readSource(new File([await response.blob()], url.href), say);
  };
  return compileLesson([await fetchSource(url)], language, say, (path) => fetchSource(new URL(path, url)));
}
