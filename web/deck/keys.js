// What each key does while presenting.

/** @type {Record<string, string | undefined>} A clicker sends these, so they work wherever the focus is. */
const CLICKER = { PageDown: "next", PageUp: "back" };
/** @type {Record<string, string | undefined>} */
const OTHERS = {
  ArrowRight: "next",
  ArrowDown: "next",
  " ": "next",
  ArrowLeft: "back",
  ArrowUp: "back",
  "]": "next-lesson",
  "[": "lesson-before",
  Home: "first",
  End: "last",
  // Clickers have a button that sends it, and a reload would end the presentation.
  F5: "full-screen",
  f: "full-screen",
  b: "blank",
  ".": "blank",
  w: "what-if",
  n: "notes",
  q: "code",
  Escape: "escape",
};

/**
 * @param {KeyboardEvent} event
 * @param {boolean} isBreakingOut whether the live figure has the keyboard
 */
export function actionFor(event, isBreakingOut) {
  if (event.ctrlKey || event.metaKey || event.altKey) return undefined;
  // A letter that is not Latin goes by its place on the keyboard, so that it works under any input method.
  const letter = /^[ -~]$/.test(event.key) ? event.key : event.code.match(/^Key(.)$/)?.[1];
  const key = letter?.toLowerCase() ?? event.key;
  const target = /** @type {Element} */ (event.composedPath()[0]);
  if (key === "Escape") return target.closest(".lab dialog, .lab:has(:popover-open)") ? undefined : OTHERS[key];
  const isTyping = target.closest("input, textarea, select, [contenteditable]");
  if (isTyping || (key === " " && target.closest("button:not(header *)"))) return CLICKER[key];
  return CLICKER[key] ?? (isBreakingOut && key !== "w" ? undefined : OTHERS[key]);
}
