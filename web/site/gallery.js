// Plays the gallery's figures, and copies one for a post.
import { BakedPlayer } from "../baked/player.js";
import { copyText } from "../glue.js";
import { saveFile } from "../save-file.js";

/** How long a button says that it has copied. */
const COPIED_MS = 2500;

/**
 * @param {HTMLElement} main what scripts/site/pages/gallery.js writes
 * @param {string} root the site's address, from the page
 * @param {string[]} wrapping the style before a baked figure, and the player after it
 */
export function wireGallery(main, root, [before, after]) {
  const site = new URL(root, location.href).href;
  for (const card of main.querySelectorAll(".exhibit")) {
    const [figure, copy] = [".olb", "button.copy"].map((part) => /** @type {HTMLElement} */ (card.querySelector(part)));
    const [label, html] = [copy.textContent, before + figure.outerHTML.replaceAll(`="${root}#`, `="${site}#`) + after];
    new BakedPlayer(figure);
    copy.addEventListener("click", async () => {
      // A page served over plain HTTP has no clipboard.
      if (!(await copyText(html))) return saveFile(`${card.id}.html`, new Blob([html], { type: "text/html" }));
      copy.textContent = `${copy.dataset.done}`;
      setTimeout(() => copy.replaceChildren(`${label}`), COPIED_MS);
    });
  }
}
