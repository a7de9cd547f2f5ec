// What fills the playground's dialog with the site's pages: all of them in workshop.html, and anywhere a dropped lesson.
/** @import { Player } from "../lesson/player.js" */
import { loadCatalogue } from "../catalogue.js";
import { framing } from "../lesson/framing.js";
import { mountLesson } from "../lesson/mount.js";
import { openOwn } from "../lesson/own.js";
import { loadProgress, savePlace } from "../lesson/progress.js";
import { guestFrame } from "../lesson/shadow.js";
import { wireShelf } from "../lesson/shelf.js";
import { h, toDom } from "../lesson/tree.js";
import { wordsOf } from "../lesson/words.js";
import { sectionsOf } from "./sections.js";

/** Pages link to each other by relative addresses, which need something to be relative to. Nothing is fetched from it. */
const BASE = "https://site.invalid/";

export class Handbook {
  #language;
  #onLink;
  #dialog;
  #nav = Object.assign(document.createElement("nav"), { className: "sections" });
  #page = document.createElement("div");
  #path = "";
  /** @type {Player | undefined} */
  #player;

  /**
   * @param {HTMLElement} host inside the dialog
   * @param {string} language
   * @param {(link: string) => void} onLink gets a link that leads to the playground
   */
  constructor(host, language, onLink) {
    this.#language = language;
    this.#onLink = onLink;
    const root = host.attachShadow({ mode: "open" });
    const frame = root.appendChild(guestFrame(root));
    frame.append(...(STANDALONE ? [this.#nav] : []), this.#page);
    if (STANDALONE) frame.addEventListener("click", (event) => this.#follow(event));
    this.#dialog = /** @type {HTMLElement} */ (host.closest("dialog"));
    this.#dialog.addEventListener("close", () => this.#player?.close());
  }

  /** @param {string} address of a page, from the site's root */
  async go(address) {
    const { pathname, hash } = new URL(address, BASE);
    const path = pathname.slice(1);
    if (path === "") return this.#onLink(BASE + hash);
    if (path !== this.#path) await this.#show(path);
    const target = hash && this.#page.querySelector(`#${CSS.escape(decodeURIComponent(hash.slice(1)))}`);
    if (target) target.scrollIntoView();
    else this.#dialog.scrollTo(0, 0);
  }

  /** @param {File[]} files a lesson, or a translation and its original */
  async #openOwn(files) {
    const player = await openOwn(files, this.#page, await this.#setting(STANDALONE ? "/" : "./"));
    this.#player?.close();
    this.#player = player;
    this.#path = "";
  }

  /** @param {File[]} files */
  openDropped(files) {
    const complain = (/** @type {Error} */ { message }) => toDom(h("p", { class: "refusal", role: "alert" }, message));
    return this.#openOwn(files).catch((error) => this.#page.replaceChildren(complain(error)));
  }

  /** @param {string} root */
  async #setting(root) {
    const language = this.#language;
    /** @type {import("../lesson/player.js").Surroundings["openPlayground"]} */
    const openPlayground = async (link) => this.#onLink(await link(BASE));
    return { language, root, openPlayground, isGuest: true, say: wordsOf(await loadCatalogue(language)) };
  }

  /** @param {string} path */
  async #show(path) {
    const setting = await this.#setting("/");
    const { language, say } = setting;
    this.#player?.close();
    this.#path = path;
    const links = sectionsOf(language).map(({ key, path: own }) =>
      toDom(h("a", { href: `/${own}`, "aria-current": own === path && "page" }, say(key))),
    );
    this.#nav.replaceChildren(...links);
    const entry = LESSONS[path];
    if (entry) {
      const [place, frame] = [loadProgress()[entry.slug], framing(entry, setting)];
      const onMove = savePlace.bind(null, entry.slug);
      this.#player = await mountLesson(this.#page, entry.lesson, { ...setting, ...frame, place, onMove });
      return;
    }
    const page = Object.assign(document.createElement("div"), { innerHTML: PAGES[path] });
    this.#page.replaceChildren(page);
    if (page.querySelector(".shelf")) wireShelf(page, say, (files) => this.#openOwn(files));
  }

  /** @param {MouseEvent} event */
  #follow(event) {
    const href = event.target instanceof Element && event.target.closest("a")?.getAttribute("href");
    const url = href ? new URL(href, BASE + this.#path) : undefined;
    if (!url?.href.startsWith(BASE)) return;
    event.preventDefault();
    const path = url.pathname.slice(1);
    if (path === "" || path in PAGES || path in LESSONS) this.go(url.href);
  }
}
