// A course as one offline file: workshop.html with the course inside it.
import { ROOT } from "./load.js";
import { untouchedPage } from "./untouched.js";

/**
 * @param {string} json the course, as the reader gives it
 * @returns {Promise<Blob>}
 */
export async function oneFile(json) {
  const fetched = async () =>
    new DOMParser().parseFromString(await (await fetch(`${ROOT}workshop.html`)).text(), "text/html");
  const page = untouchedPage ?? (await fetched()).documentElement;
  const slot = page.querySelector("script#course");
  if (!slot) throw new Error("that is not workshop.html");
  slot.textContent = json;
  return new Blob(["<!doctype html>", page.outerHTML], { type: "text/html" });
}
