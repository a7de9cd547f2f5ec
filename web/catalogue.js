// Each language's sentences.
import { download } from "./download.js";
import { once } from "./once.js";

export const LANGUAGES = Object.keys(CATALOGUES);

/**
 * @param {readonly (string | null | undefined)[]} wishes language tags such as `ko-KR`, the dearest first
 * @returns {string} the first that has a catalogue
 */
export function chooseLanguage(wishes) {
  const codes = wishes.map((tag) => tag?.toLowerCase().split(/[-_]/)[0] ?? "");
  return codes.find((code) => LANGUAGES.includes(code)) ?? LANGUAGES[0];
}

/** @type {Record<string, () => Promise<string>>} */
const loaders = {};

/** @param {string} file */
function load(file) {
  loaders[file] ??= once(() =>
    download(file, async (response) => {
      if (response.headers.get("content-type")?.includes("html")) throw new Error(`${response.url} gave a web page`);
      return response.text();
    }),
  );
  return loaders[file]();
}

/** @param {string} language one of LANGUAGES */
export const loadCatalogue = (language) => load(CATALOGUES[language].lab);

/**
 * With the sentences of the search, of pastes and of courses, which no figure needs.
 * @param {string} language one of LANGUAGES
 */
export const loadWholeCatalogue = async (language) =>
  (await Promise.all([loadCatalogue(language), load(CATALOGUES[language].worker)])).join("");
