// The Embed dialog's preview of each form of a figure.
import { isolate } from "../baked/player.js";

/**
 * @param {HTMLElement} holder
 * @param {string} script
 * @param {[string, string][]} attributes
 */
export async function previewLive(holder, script, attributes) {
  const figure = Object.assign(document.createElement("offset-lab"), { textContent: script });
  for (const [name, value] of attributes) figure.setAttribute(name, value);
  holder.replaceChildren(figure);
  await import("../element/loader.js");
  const measured = new Promise((resolve) => figure.shadowRoot?.addEventListener("measured", resolve));
  // On a phone the preview may be too far down to load by itself.
  await Promise.all([measured, figure.ask("error")]);
  return Math.ceil((figure.offsetHeight + 1) / 10) * 10;
}

/**
 * @param {HTMLElement} holder
 * @param {string} html as `offsetlab bake` writes it. Its own script does not run here
 */
export function previewBaked(holder, html) {
  holder.innerHTML = html;
  return isolate(holder.children[0]);
}

/** @type {(holder: HTMLElement, svg: string, alt: string) => void} */
export function previewImage(holder, svg, alt) {
  holder.replaceChildren(Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt }));
}
