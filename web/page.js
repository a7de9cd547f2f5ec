// The playground: one lab, with the scenes menu, the theme and saved work around it.
import init, { Lab } from "offsetlab-wasm";
import catalogue from "../locales/en.txt";
import { listenForKeys } from "./keys.js";
import { loadWork, saveWork } from "./saved-work.js";
import { fillScenesMenu, openScene } from "./scenes.js";
import { applySavedTheme, wireThemeButton } from "./theme.js";

applySavedTheme();
await init({ module_or_path: new URL(WASM_FILE, import.meta.url) });

const lab = new Lab(/** @type {HTMLElement} */ (document.querySelector("main")), catalogue, "full", () =>
  saveWork(lab),
);
if (!loadWork(lab)) openScene(lab, "tour");

for (const element of document.querySelectorAll("[data-text]")) {
  element.textContent = lab.say(element.getAttribute("data-text") ?? "", []);
}
fillScenesMenu(lab, /** @type {HTMLElement} */ (document.getElementById("scenes")));
wireThemeButton(lab, /** @type {HTMLElement} */ (document.getElementById("theme")));
listenForKeys(lab);
