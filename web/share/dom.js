// Small pieces of which the dialogs are built.
/** @import { App } from "../app.js" */
import style from "../../style/on-demand.css";

const sheet = new CSSStyleSheet();
sheet.replaceSync(style);
document.adoptedStyleSheets = [sheet];

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {...(Node | string)} children strings stay text
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 */
export function button(label, onclick, className = "") {
  return make("button", { type: "button", className, onclick }, label);
}

/**
 * Shows a modal dialog, which is thrown away when it closes.
 * @param {App} app
 * @param {string} name its class, and the catalogue key of its title
 * @param {...Node} content
 */
export function openDialog(app, name, ...content) {
  const title = app.say(`${name}.title`);
  const close = button(app.say("dialog.close"), () => dialog.close(), "quiet");
  const header = make("div", { className: "titled" }, make("h2", {}, title), close);
  const dialog = make("dialog", { className: `popup ${name}`, ariaLabel: title }, make("div", {}, header, ...content));
  dialog.addEventListener("close", () => dialog.remove());
  // Only the backdrop is the dialog's own.
  dialog.addEventListener("mousedown", (event) => event.target === dialog && dialog.close());
  document.querySelector(`dialog.${name}`)?.remove();
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * @param {App} app
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @returns {HTMLButtonElement} a button that copies the field, and says whether it could
 */
export function copyButton(app, field) {
  const label = app.say("dialog.copy");
  const copy = button(label, onClick, "primary");
  copy.ariaLive = "polite";
  async function onClick() {
    field.select();
    // A page served over plain HTTP on a local network has no clipboard API.
    const written = await navigator.clipboard?.writeText(field.value).then(
      () => true,
      () => false,
    );
    copy.textContent = app.say(written || document.execCommand("copy") ? "dialog.copied" : "dialog.copy-by-hand");
    setTimeout(() => copy.replaceChildren(label), 2500);
  }
  return copy;
}
