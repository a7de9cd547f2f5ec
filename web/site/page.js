// What every static page of the site runs, but for the front page.
import { presentLesson } from "../deck/start.js";
import { loadEntry } from "../lesson/entries.js";
import { hashOf, stopIn } from "../lesson/place.js";
import { Player } from "../lesson/player.js";
import { holdPlace } from "../lesson/progress.js";
import { pickFiles } from "../pick-files.js";
import { byId, namedElement, pageData, prepareForLater, say, wireMasthead } from "./masthead.js";

const { root, wrapping, slug, plan } = pageData;
const language = document.documentElement.lang;
const main = byId("content");

/** @type {import("../lesson/player.js").Surroundings["openPlayground"]} */
const openPlayground = async (link) => location.assign(await link(new URL(root, location.href).href));

/**
 * The address names the stop, so that a link or a change of language leads to the same place.
 * @param {string} slug
 * @param {import("../lesson/lesson.js").Plan} plan
 */
function playLesson(slug, plan) {
  const lesson = /** @type {HTMLElement} */ (main.querySelector(".lesson"));
  const { place, savePlace } = holdPlace(slug);
  /** @type {NonNullable<import("../lesson/player.js").Surroundings["onMove"]>} */
  const onMove = (place, stop) => {
    byId("unsaved").hidden = savePlace(place);
    const hash = hashOf(stop);
    if (hash !== location.hash) history.replaceState(null, "", location.pathname + location.search + hash);
  };
  const readAddress = () => ({ stop: stopIn(location.hash), heading: namedElement()?.closest(".lesson :is(h2, h3)") });
  const opening = readAddress();
  /** @type {(stop: number) => Promise<void>} */
  const present = async (stop) => {
    const addressOf = (/** @type {number} */ stop) => new URL(hashOf(stop), location.href).href;
    player.go(await presentLesson((await loadEntry(slug, language)).lesson, stop, { language, root }, addressOf));
  };
  const player = new Player(lesson, plan, {
    say,
    language,
    openPlayground,
    onMove,
    present,
    place,
    stop: opening.stop,
  });
  if (opening.heading) player.reveal(opening.heading);
  else if (location.hash) player.scroll();
  addEventListener("hashchange", () => {
    const { stop, heading } = readAddress();
    if (heading) player.reveal(heading);
    else if (stop !== undefined) player.go(stop);
  });
  return player.ready;
}

/** The reader's own lessons play in place of the list, until Back. */
async function wireLessonList() {
  const { markProgress, wireShelf } = await import("../lesson/shelf.js");
  const shelf = [...main.children];
  /** @type {Player | undefined} */
  let player;

  /** @param {File[]} files */
  async function open(files) {
    const { complainIn, openOwn } = await import("../lesson/own.js");
    const around = { say, language, root, openPlayground, openLesson: () => pickFiles(".md", open) };
    const opened = await openOwn(files, main, around).catch((error) => {
      if (!player) throw error;
      complainIn(main, error);
    });
    if (!opened) return;
    if (player) player.close();
    else history.pushState(null, "");
    player = opened;
    main.className = "wide";
    scrollTo(0, 0);
  }

  wireShelf(main, say, open);
  addEventListener("popstate", () => {
    if (!player || location.hash) return;
    player.close();
    player = undefined;
    main.className = "";
    main.replaceChildren(...shelf);
  });
  // Back from a lesson shows this page as it was left.
  addEventListener("pageshow", () => markProgress(main, say));
}

wireMasthead();
if (main.querySelector(".shelf")) await wireLessonList();
if (wrapping) (await import("./gallery.js")).wireGallery(main, root, wrapping);
if (main.querySelector("#results")) (await import("./search.js")).wireSearch(main, root, say);
// The rest of the site must not compete with a lesson's wasm.
if (slug && plan) await playLesson(slug, plan);
await prepareForLater();
