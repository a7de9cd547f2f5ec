// The wasm that draws figures. One instance serves all those on a page.
import init from "#wasm/figure.js";
import { download } from "./download.js";
import { once } from "./once.js";

export { Lab } from "#wasm/figure.js";

export const startWasm = once(() => download(FIGURE_WASM, (response) => init({ module_or_path: response })));

/**
 * After a panic no lab can be trusted, so each gives way to the message.
 * @param {HTMLElement} frame
 * @param {AbortSignal} signal ends the watch
 * @param {(message: string) => void} [tell]
 */
export function showPanicsIn(frame, signal, tell) {
  const show = (/** @type {Event} */ event) => {
    const textContent = `Offset Lab has stopped on an internal error: ${/** @type {CustomEvent} */ (event).detail}`;
    frame.replaceChildren(
      Object.assign(document.createElement("p"), { className: "refusal", role: "alert", textContent }),
    );
    tell?.(textContent);
  };
  addEventListener("offsetlab-panic", show, { signal, once: true });
}

/**
 * Waits for work that goes on in slices.
 * @param {() => import("#wasm/figure.js").Lab | undefined} lab gives nothing once it has been taken down
 */
export async function finished(lab) {
  while (lab()?.working) await new Promise((resolve) => setTimeout(resolve, 20));
}

/** @type {(lab: import("#wasm/figure.js").Lab | undefined) => import("./element/offset-lab.js").OffsetLabState | undefined} */
export const stateOf = (lab) =>
  lab && { step: lab.step, part: lab.part, steps: lab.steps, sentence: lab.sentence, playing: lab.playing };
