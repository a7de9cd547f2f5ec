// The ready-made courses of courses/.
import { readdirSync } from "node:fs";
import { LANGUAGES } from "./catalogues.js";
import { offsetlab } from "./cli.js";

/**
 * @param {string} site with its lessons written
 * @returns {typeof AGENDAS}
 */
export function readAgendas(site) {
  const read = (/** @type {string} */ file) => JSON.parse(offsetlab(["course", "--json", "--site", site, file]));
  return Object.fromEntries(
    LANGUAGES.map((language) => [
      language,
      readdirSync("courses/en").map((name) => read(`courses/${language}/${name}`)),
    ]),
  );
}
