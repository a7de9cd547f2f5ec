// The search page.
import { h, toDom } from "../lesson/tree.js";
import { patternsOf } from "./query.js";

/**
 * @typedef {object} Passage
 * @property {string} url
 * @property {string} page its title
 * @property {string} heading
 * @property {string} text
 * @property {number} [part] of a lesson, from 1
 * @property {string} [lang]
 */

const LONGEST_QUERY = 200;
/** Letters before and after the first match. */
const [BEFORE, AFTER] = [50, 150];

/** @type {(text: string, pattern: RegExp) => number} */
const count = (text, pattern) => text.match(pattern)?.length ?? 0;

/**
 * @param {Passage} passage
 * @param {RegExp[]} patterns
 * @param {RegExp} phrase all of them in a row
 * @returns {number} 0 unless it has every word
 */
function scoreOf({ url, page, heading, text, part = 1, lang }, patterns, phrase) {
  const title = heading || page;
  // A lesson's title counts for its first part alone.
  const inTitle = (/** @type {RegExp} */ pattern) => part === 1 && count(title, pattern) > 0;
  const scores = patterns.map((pattern) => (inTitle(pattern) ? 8 : 0) + Math.min(count(text, pattern), 4));
  if (scores.includes(0)) return 0;
  const bonus = (title.replace(phrase, "").length < 2 ? 20 : 0) + (count(text, phrase) > 0 ? 3 : 0);
  const weight = lang && lang !== document.documentElement.lang ? 0.3 : /(docs|gallery)\//.test(url) ? 0.7 : 1;
  return weight * scores.reduce((sum, score) => sum + score, bonus);
}

/**
 * @param {string} text
 * @param {number} first where the first match is
 * @param {RegExp} anyWord
 */
function excerpt(text, first, anyWord) {
  const [start, end] = [first > BEFORE ? text.lastIndexOf(" ", first - BEFORE) + 1 : 0, first + AFTER];
  const cut = (start > 0 ? "… " : "") + text.slice(start, end) + (end < text.length ? " …" : "");
  return cut.split(anyWord).map((piece, index) => (index % 2 ? h("mark", {}, piece) : piece));
}

/**
 * @param {Passage} passage
 * @param {number} first where the first match is
 * @returns {string} with a text fragment, which has the browser scroll to the match and mark it
 */
function addressOf({ url, text }, first) {
  const [word, ...after] = text.slice(text.lastIndexOf(" ", first) + 1).split(" ", 4);
  const spell = (/** @type {string} */ words) => encodeURIComponent(words).replaceAll("-", "%2D");
  const suffix = after.length > 0 ? `,-${spell(after.join(" "))}` : "";
  return `${url}${url.includes("#") ? "" : "#"}:~:text=${spell(word)}${suffix}`;
}

/**
 * @param {HTMLElement} main
 * @param {string} root the site's address, from the page
 * @param {import("../lesson/lesson.js").Say} say
 */
export async function wireSearch(main, root, say) {
  const input = /** @type {HTMLInputElement} */ (main.querySelector("input"));
  const [list, status] = ["#results", "[role=status]"].map(
    (part) => /** @type {HTMLElement} */ (main.querySelector(part)),
  );
  input.value ||= new URLSearchParams(location.search).get("q") ?? "";
  /** @type {Passage[] | undefined} */
  const passages = await fetch(root + list.dataset.index)
    .then((response) => response.json())
    .catch(() => undefined);
  if (!passages) return status.replaceChildren(say("page.unloaded"));

  const search = () => {
    const patterns = patternsOf(input.value.slice(0, LONGEST_QUERY));
    const sources = patterns.map(({ source }) => source);
    const [phrase, anyWord] = [sources.join("[ .-]?"), `(${sources.join("|")})`].map((it) => new RegExp(it, "giu"));
    const scored = (patterns.length > 0 ? passages : []).map((passage) => ({
      passage,
      score: scoreOf(passage, patterns, phrase),
    }));
    const found = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
    status.textContent = input.value.trim()
      ? say(found.length > 0 ? "reader.results" : "reader.no-results", found.length)
      : "";
    const items = found.map(({ passage }) => {
      const { url, page, heading, part, text, lang } = passage;
      const first = [phrase, anyWord].map((pattern) => text.search(pattern)).find((index) => index >= 0);
      const within = heading || (part && say("reader.part", part));
      const href = root + (first === undefined ? url : addressOf(passage, first));
      const link = h("a", { href }, within ? `${page} › ${within}` : page);
      return toDom(h("li", { lang }, link, h("p", {}, ...excerpt(text, first ?? 0, anyWord))));
    });
    list.replaceChildren(...items);
  };

  const remember = () => history.replaceState(null, "", `?${new URLSearchParams({ q: input.value })}`);
  input.addEventListener("input", search);
  input.addEventListener("change", remember);
  input.form?.addEventListener("submit", (event) => event.preventDefault());
  search();
}
