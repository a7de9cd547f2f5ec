// What fills the playground's dialog with the site's pages: all of them in workshop.html, and anywhere a dropped lesson.
/** @import { Player } from "../lesson/player.js" */
import { chooseLanguage, loadCatalogue } from "../catalogue.js";
import { presentLesson } from "../deck/start.js";
import { namedIn } from "../lesson/anchor.js";
import { framing } from "../lesson/framing.js";
import { mountLesson } from "../lesson/mount.js";
import { complainIn, openOwn } from "../lesson/own.js";
import { hashOf, stopIn } from "../lesson/place.js";
import { holdPlace } from "../lesson/progress.js";
import { guestFrame } from "../lesson/shadow.js";
import { wireShelf } from "../lesson/shelf.js";
import { h, toDom } from "../lesson/tree.js";
import { wordsOf } from "../lesson/words.js";
import { pickFiles } from "../pick-files.js";
import { furtherSectionsOf, sectionsOf } from "./sections.js";

/** Pages link to each other by relative addresses, which need something to be relative to. Nothing is fetched from it. */
const BASE = "https://site.invalid/";

/** @type {Handbook | undefined} Back and Forward build the dialog anew, and the old one hears no `close`. */
let latest;

/** @param {string} path */
const exists = (path) => Object.hasOwn(PAGES, path) || Object.hasOwn(LESSONS, path);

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
    if (latest) latest.#player?.close();
    latest = this;
    const root = host.attachShadow({ mode: "open" });
    const frame = root.appendChild(guestFrame(root));
    frame.append(...(STANDALONE ? [this.#nav] : []), this.#page);
    if (STANDALONE) frame.addEventListener("click", (event) => this.#follow(event));
    this.#dialog = /** @type {HTMLElement} */ (host.closest("dialog"));
    this.#dialog.addEventListener("close", () => this.#player?.close());
  }

  /** @param {string} address of a page, from the site's root. As on the site, a lesson's may leave out the language */
  async go(address) {
    const { pathname, hash } = new URL(`./${address.replace(/^\/+/, "")}`, BASE);
    const asked = pathname.slice(1).replace(/(\/[\w-]+)$/, "$1/");
    const path = [asked, `${this.#language}/${asked}`].find(exists) ?? `${this.#language}/lessons/`;
    this.#name(path + hash);
    const stop = stopIn(hash);
    if (path !== this.#path || stop !== undefined) await this.#show(path, stop);
    const target = namedIn(this.#page, hash);
    if (target && path in LESSONS) this.#player?.reveal(target);
    else if (target) target.scrollIntoView();
    else if (stop !== undefined && path in LESSONS) this.#player?.scroll();
    else this.#dialog.scrollTo(0, 0);
  }

  /** @param {string} address of what is showing, for a reload or a link */
  #name(address) {
    if (this.#page.isConnected && location.hash.startsWith("#/") && location.hash !== `#/${address}`) {
      history.replaceState(history.state, "", `#/${address}`);
    }
  }

  /** @param {File[]} files a lesson, or a translation and its original */
  async #openOwn(files) {
    const player = await openOwn(files, this.#page, {
      ...(await this.#setting(STANDALONE ? "/" : "./")),
      openLesson: () => pickFiles(".md", (files) => this.openDropped(files)),
    });
    this.#player?.close();
    this.#player = player;
    this.#path = "";
  }

  /** @param {File[]} files */
  openDropped(files) {
    return this.#openOwn(files).catch((error) => complainIn(this.#page, error));
  }

  /** @param {string} root */
  async #setting(root, language = this.#language) {
    /** @type {import("../lesson/player.js").Surroundings["openPlayground"]} */
    const openPlayground = async (link) => this.#onLink(await link(BASE));
    return { language, root, openPlayground, isGuest: true, say: wordsOf(await loadCatalogue(language)) };
  }

  /**
   * @param {string} path
   * @param {number} [stop]
   */
  async #show(path, stop) {
    const setting = await this.#setting("/", chooseLanguage([path.split("/")[0], this.#language]));
    const { language, say } = setting;
    this.#player?.close();
    this.#path = path;
    const kept = [...sectionsOf(language), ...furtherSectionsOf(language)].filter(
      ({ path }) => path === "#play" || exists(path),
    );
    const links = kept.map(({ key, path: own }) =>
      toDom(h("a", { href: `/${own}`, "aria-current": own === path && "page" }, say(key))),
    );
    this.#nav.replaceChildren(...links);
    const entry = LESSONS[path];
    if (entry) {
      const { place, savePlace } = holdPlace(entry.slug);
      /** @type {import("../lesson/player.js").Surroundings["onMove"]} */
      const onMove = (place, stop) => {
        savePlace(place);
        if (path === this.#path) this.#name(path + hashOf(stop));
      };
      const addressOf = (/** @type {number} */ stop) => new URL(`#/${path}${hashOf(stop)}`, location.href).href;
      const present = async (/** @type {number} */ stop) =>
        this.#player?.go(await presentLesson(entry.lesson, stop, { language, root: "#/" }, addressOf));
      const around = { ...setting, ...framing(entry, setting), place, stop, onMove, present };
      this.#player = await mountLesson(this.#page, entry.lesson, around);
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
    if (!url?.href.startsWith(BASE) || event.defaultPrevented) return;
    event.preventDefault();
    const path = url.pathname.slice(1);
    if (path === "") return this.#onLink(BASE + url.hash);
    if (path === "course.html") return location.assign(url.hash || "#build");
    if (!exists(path)) return;
    const address = path + url.hash;
    if (location.hash !== `#/${address}`) history.pushState(history.state, "", `#/${address}`);
    this.go(address);
  }
}
