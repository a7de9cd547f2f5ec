const [BEGINNINGS, ENDS] = [
  ["pointerdown", "compositionstart"],
  ["pointerup", "pointercancel", "pointerleave", "compositionend"],
];

/**
 * An element that is replaced in the middle of a click, or of an IME's syllable, loses it.
 * @param {HTMLElement} element
 * @returns {() => Promise<void>} resolves once neither is under way in it
 */
export function watchHands(element) {
  let isBusy = false;
  for (const type of [...BEGINNINGS, ...ENDS]) {
    element.addEventListener(type, () => {
      isBusy = BEGINNINGS.includes(type);
    });
  }
  return async () => {
    while (isBusy) await new Promise((resolve) => setTimeout(resolve, 100));
  };
}

/**
 * Makes buttons mean one thing. The second click of a double click counts only on a button that still has the first one's
 * name and is not marked `data-once`. A button that goes away leaves the focus to the group that it was in.
 * @param {HTMLElement | ShadowRoot} root
 */
export function guardButtons(root) {
  /** @type {string | null | undefined} */
  let lastName;
  const guard = (/** @type {Event} */ event) => {
    const button = /** @type {Element} */ (event.composedPath()[0]).closest?.("button");
    const isRepeat = button?.textContent === lastName && !button?.matches("[data-once], [popovertarget]");
    if (/** @type {MouseEvent} */ (event).detail > 1 && lastName && !isRepeat) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (event.type === "click") {
      lastName = button?.textContent;
      if (button) keepFocusNear(button);
    }
  };
  for (const type of ["mousedown", "click"]) root.addEventListener(type, guard, { capture: true });
}

/** @param {HTMLElement} button */
function keepFocusNear(button) {
  if (!button.matches(":focus")) return;
  // A dialog gives the focus back to where it was, and by then the menu has closed.
  const menu = button.closest(":popover-open");
  /** @type {HTMLElement | null | undefined} */
  const opener = menu?.parentElement?.querySelector(`[popovertarget="${menu.id}"]`);
  opener?.focus();
  const group = button.parentElement?.closest(".place, .scrolling, .dock, dialog") ?? document.querySelector(".lab");
  if (!(group instanceof HTMLElement)) return;
  requestAnimationFrame(() => {
    if (button.isConnected || document.activeElement !== document.body) return;
    if (!group.hasAttribute("tabindex")) group.tabIndex = -1;
    group.focus({ preventScroll: true });
  });
}
