// A text to take away, with a button that copies it.
/** @import { Say } from "../lesson/lesson.js" */
import { button, h } from "../lesson/tree.js";

/** @type {(name: string, value: string, say: Say) => ReturnType<typeof h>} Its button's action is `copy`. */
export const copyField = (name, value, say) =>
  h(
    "p",
    { class: "copying" },
    h("input", { readonly: true, "aria-label": name, value }),
    button("copy", say("dialog.copy")),
  );

/**
 * A laptop serves a room over plain HTTP, where there is no clipboard API.
 * @param {HTMLElement} button
 * @param {Say} say
 */
export function copyFrom(button, say) {
  /** @type {HTMLInputElement} */ (button.previousElementSibling).select();
  button.textContent = say(document.execCommand("copy") ? "dialog.copied" : "dialog.copy-by-hand");
}
