import { offsetlab } from "./cli.js";
import { readFigure } from "./gallery.js";

/** Stands for the site's address, which the build need not know. */
const BASE = "https://site.invalid/";

/**
 * @param {string} file
 * @param {string} language
 * @param {string} root the site's address, from the page that will have the figure
 * @returns {string[]} the style before the baked figure, the figure, and the player after it
 */
export const bakeFigure = (file, language, root) =>
  offsetlab(["bake", "-", `--lang=${language}`, `--base=${BASE}`], readFigure(file, language))
    .trimEnd()
    .replaceAll(BASE, root)
    .split(/(<figure .*<\/figure>)/s);
