// A phrase of the current part lights up the thing that it names, while the pointer or the focus is on it.

const PHRASE = ":is(.stop.current, .stop.current + .way) [data-points-at]";

/**
 * @param {HTMLElement} root the lesson
 * @param {(target: string) => void} lightUp gets an empty text for nothing
 */
export function followPointing(root, lightUp) {
  const follow = (/** @type {Event} */ { target }) => {
    if (!(target instanceof Element && target.closest(PHRASE))) return;
    // The browser has moved `:hover` and `:focus` by the next frame.
    requestAnimationFrame(() => {
      const phrase = root.querySelector(`${PHRASE}:hover`) ?? root.querySelector(`${PHRASE}:focus`);
      lightUp(phrase?.getAttribute("data-points-at") ?? "");
    });
  };
  for (const type of ["pointerover", "pointerout", "focusin", "focusout"]) root.addEventListener(type, follow);
}
