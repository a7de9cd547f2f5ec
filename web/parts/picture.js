// SVG export, from a wasm of its own.
import init, { renderSvg } from "offsetlab-picture";
import { loadCatalogue } from "../catalogue.js";
import { once } from "../once.js";

const start = once(() => init({ module_or_path: new URL(PICTURE_WASM, import.meta.url) }));

/**
 * @param {import("../app.js").App} app
 * @param {boolean} animated the whole scenario, rather than this step
 */
export async function drawSvg({ lab, language }, animated) {
  await start().catch((cause) => {
    throw new Error(lab.say("page.unloaded", []), { cause });
  });
  const theme = document.documentElement.dataset.theme ?? "auto";
  return renderSvg(
    lab.script,
    animated ? lab.steps : lab.step,
    animated,
    theme,
    language,
    await loadCatalogue(language),
  );
}
