// What the page and the element both download: the wasm, and one language's catalogue.
import catalogues from "catalogues";
import init from "offsetlab-wasm";
import { once } from "./once.js";

export const startWasm = once(() => init({ module_or_path: new URL(WASM_FILE, import.meta.url) }));

/**
 * @param {readonly (string | null | undefined)[]} wishes language tags such as `ko-KR`, the dearest first
 * @returns {string} the first that has a catalogue
 */
export function chooseLanguage(wishes) {
  const codes = wishes.map((tag) => tag?.toLowerCase().split(/[-_]/)[0] ?? "");
  return codes.find((code) => LANGUAGES.includes(code)) ?? LANGUAGES[0];
}

/**
 * @param {string} language one of LANGUAGES
 * @returns {Promise<string>}
 */
export async function loadCatalogue(language) {
  return (await catalogues[language]()).default;
}
