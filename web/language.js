import { chooseLanguage } from "./catalogue.js";
import { read } from "./storage.js";

/** @param {string} [linked] the language of the link being opened, which comes before the user's own */
export function preferredLanguage(linked) {
  return chooseLanguage([linked, read("language"), ...navigator.languages]);
}
