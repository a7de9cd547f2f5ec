// What every static page of the site runs.
import { hashOf, stopIn } from "../lesson/place.js";
import { Player } from "../lesson/player.js";
import { holdPlace } from "../lesson/progress.js";
import { wordsOf } from "../lesson/words.js";
import { fetchWhileIdle, keepForOffline } from "../offline.js";
import { write } from "../storage.js";
import { applySavedTheme, currentTheme, takeNextTheme } from "../theme.js";

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {{ root: string, words: string, wrapping?: string[], slug?: string, plan?: import("../lesson/lesson.js").Plan }} */
const { root, words, wrapping, slug, plan } = JSON.parse(byId("page-data").textContent ?? "");
const say = wordsOf(words);
const language = document.documentElement.lang;
const main = byId("content");

/** @type {import("../lesson/player.js").Surroundings["openPlayground"]} */
const openPlayground = async (link) => location.assign(await link(new URL(root, location.href).href));

applySavedTheme();
const nameTheme = (/** @type {string} */ theme) => byId("theme").replaceChildren(say(`page.theme.${theme}`));
nameTheme(currentTheme());
byId("theme").addEventListener("click", () => nameTheme(takeNextTheme()));

for (const link of document.querySelectorAll("a[rel=alternate]")) {
  link.addEventListener("click", () => {
    write("language", link.getAttribute("hreflang") ?? "");
    Object.assign(link, { hash: location.hash, search: location.search });
  });
}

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
  const player = new Player(lesson, plan, {
    say,
    language,
    openPlayground,
    onMove,
    place,
    stop: stopIn(location.hash),
  });
  if (location.hash) player.scroll();
  return player.ready;
}

/** @param {File[]} files */
async function openOwnLesson(files) {
  const { openOwn } = await import("../lesson/own.js");
  const shelf = [...main.children];
  const player = await openOwn(files, main, { say, language, root, openPlayground });
  main.className = "wide";
  scrollTo(0, 0);
  history.pushState(null, "");
  const goBack = () => {
    player.close();
    main.className = "";
    main.replaceChildren(...shelf);
  };
  addEventListener("popstate", goBack, { once: true });
}

if (main.querySelector(".shelf")) {
  const { markProgress, wireShelf } = await import("../lesson/shelf.js");
  wireShelf(main, say, openOwnLesson);
  // Back from a lesson shows this page as it was left.
  addEventListener("pageshow", () => markProgress(main, say));
}
if (wrapping) (await import("./gallery.js")).wireGallery(main, root, wrapping);
if (main.querySelector("#results")) (await import("./search.js")).wireSearch(main, root, say);
// The rest of the site must not compete with a lesson's wasm.
if (slug && plan) await playLesson(slug, plan);
await fetchWhileIdle([PLAYGROUND_WASM, ...Object.values(CATALOGUES[language])]);
keepForOffline(root);
