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
