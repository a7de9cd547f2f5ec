// The address that links, QR codes and embed code point to.
/** @import { App } from "../app.js" */
import { makeLink } from "../parts/link.js";
import { read, write } from "../storage.js";
import { make } from "./dom.js";

const isLocal = location.protocol === "file:" || /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
const here = location.href.replace(/[?#].*/, "").replace(/\/index\.html$/, "/");
let typed = isLocal ? (read("address") ?? "") : "";

/**
 * @param {string} text
 * @returns {string | undefined} the page that it names, if it is a web address
 */
function pageAt(text) {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) return undefined;
  const { origin, pathname } = new URL(text);
  return origin + pathname + (/(\/|\.html)$/.test(pathname) ? "" : "/");
}

/** This page, unless only this computer can reach it and a better address is known. */
export function siteAddress() {
  return pageAt(typed) ?? (STANDALONE && isLocal ? pageAt(SITE_URL) : undefined) ?? here;
}

/** Whether nobody else could open the links made now. */
export const linksAreLocal = () => isLocal && siteAddress() === here;

/**
 * @param {App} app
 * @returns {Promise<string>} the link to what the lab shows now. Rejects if the script is too large
 */
export function currentLink({ lab, language }, base = siteAddress()) {
  return makeLink(lab, base, language);
}

/**
 * @param {App} app
 * @param {() => void} onChange
 * @returns {HTMLElement[]} a field for the site's public address, or nothing if this page has one
 */
export function addressField(app, onChange) {
  if (!isLocal) return [];
  const input = make("input", { type: "url", value: typed, placeholder: siteAddress(), spellcheck: false });
  const hint = make("p", { className: "about", ariaLive: "polite" });
  const explain = () => {
    const wrong = typed !== "" && !pageAt(typed);
    input.ariaInvalid = String(wrong);
    hint.textContent = app.say(wrong ? "address.wrong" : linksAreLocal() ? "address.local" : "address.set");
  };
  input.addEventListener("input", () => {
    typed = input.value.trim();
    write("address", typed);
    explain();
    onChange();
  });
  explain();
  return [make("div", { className: "address" }, make("label", {}, app.say("address.label"), input), hint)];
}
