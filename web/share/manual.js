// The manual inside workshop.html, which has no other pages to link to.
/** @import { App } from "../app.js" */
import { make, openDialog } from "./dom.js";

/**
 * Opens a link to a page of the manual in a dialog.
 * @param {App} app
 * @param {MouseEvent} event
 */
export function followManualLink(app, event) {
  const href = event.target instanceof Element && event.target.closest("a")?.getAttribute("href");
  if (!href || /^https?:/.test(href)) return;
  const [file, anchor] = href.replace(/^docs\//, "").split("#");
  if (file && !(file in MANUAL)) return;
  event.preventDefault();
  if (file) openDialog(app, "handbook", make("div", { innerHTML: MANUAL[file] }));
  if (anchor) document.querySelector(`.manual #${CSS.escape(anchor)}`)?.scrollIntoView();
}
