// A course's addresses: #SOURCE/VIEW/ITEM/ANCHOR, of which all but the first may be missing.

/** Whether a fragment is one of them. */
export const isOfCourse = (/** @type {string} */ hash) => /^#(build$|course($|[/=])|exercise=)/.test(hash);

/** The course that was built into this page, if any. */
export const builtIn = () => /** @type {HTMLElement} */ (document.getElementById("course"));

/** Decodes percent signs. Unlike `decodeURI`, it keeps any that are broken. */
export const decode = (/** @type {string} */ text) =>
  new URLSearchParams(`=${text.replace(/[+&]/g, encodeURIComponent)}`).get("") ?? "";

/** @param {string} hash */
export function readAddress(hash) {
  const [source, view = "", item = "", anchor = ""] = hash.slice(1).split("/").map(decode);
  return { source, view, item, anchor };
}

/** @param {string[]} parts the source, and those after it */
export const addressOf = (...parts) => `#${parts.filter(Boolean).map(encodeURI).join("/")}`;
