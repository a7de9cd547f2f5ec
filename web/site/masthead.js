// What the front page and the other static pages have in common.
import { namedIn } from "../lesson/anchor.js";
import { wordsOf } from "../lesson/words.js";
import { fetchWhileIdle, keepForOffline } from "../offline.js";
import { write } from "../storage.js";
import { applySavedTheme, currentTheme, takeNextTheme } from "../theme.js";

export const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {{ root: string, words: string, wrapping?: string[], slug?: string, plan?: import("../lesson/lesson.js").Plan }} */
export const pageData = JSON.parse(byId("page-data").textContent ?? "");
export const say = wordsOf(pageData.words);

export const namedElement = () => namedIn(document, location.hash);

export function wireMasthead() {
  applySavedTheme();
  const nameTheme = (/** @type {string} */ theme) => byId("theme").replaceChildren(say(`page.theme.${theme}`));
  nameTheme(currentTheme());
  byId("theme").addEventListener("click", () => nameTheme(takeNextTheme()));
  // The playground and the courses have one address for all languages.
  for (const link of document.querySelectorAll('a[href$="#play"], a[href$="#explain"], a[href*="course.html"]')) {
    link.addEventListener("click", () => write("language", document.documentElement.lang));
  }
  for (const link of document.querySelectorAll("a[rel=alternate]")) {
    link.addEventListener("click", () => {
      write("language", link.getAttribute("hreflang") ?? "");
      // A heading has the same id in every language, and inside it one in its own words.
      const heading = namedElement()?.closest("h2, h3, h4");
      Object.assign(link, { hash: heading?.id ?? location.hash, search: location.search });
    });
  }
}

/** Fetches the playground, and then the whole site for use offline. */
export async function prepareForLater() {
  const files = [PLAYGROUND_WASM, ...Object.values(CATALOGUES[document.documentElement.lang])];
  await fetchWhileIdle(files.map((file) => `${pageData.root}assets/${file}`));
  keepForOffline(pageData.root);
}
