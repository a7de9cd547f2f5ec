// The starter scenes. Each is a script in scenes/, with its title and summary in the catalogue.
import { openScene } from "./open-scene.js";
import { read, write } from "./storage.js";

/** @typedef {import("./app.js").App} App */

const PUT_ASIDE = "replaced-script";

/** @type {Record<string, string>} */
const SCENES = { ...STARTERS, blank: "" };

/**
 * Opens something in place of the current script. The user's own is put aside first, since Undo ends at a reload.
 * @param {App} app
 * @param {() => void} open
 */
function replaceScript(app, open) {
  const replaced = app.text;
  open();
  if (Object.values(SCENES).includes(replaced)) return;
  if (!app.visiting) write(PUT_ASIDE, replaced);
  app.lab.notify(app.say("page.replaced"), true);
}

/**
 * @param {App} app
 * @param {HTMLElement} menu a popover
 */
export function fillScenesMenu(app, menu) {
  /**
   * @param {string} name
   * @param {() => void} open
   */
  const entry = (name, open) => {
    const button = document.createElement("button");
    const summary = document.createElement("small");
    summary.textContent = app.say(`starter.${name}.summary`);
    button.append(app.say(`starter.${name}`), summary);
    button.addEventListener("click", () => {
      replaceScript(app, open);
      menu.hidePopover();
      fillScenesMenu(app, menu);
    });
    return button;
  };
  const putAside = read(PUT_ASIDE);
  menu.replaceChildren(...Object.keys(SCENES).map((name) => entry(name, () => openScene(app.lab, SCENES[name]))));
  if (putAside) menu.append(entry("own", () => app.lab.load(putAside)));
}
