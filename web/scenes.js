// The starter scenes. Each is a script in scenes/, with its title and summary in the catalogue.
import commit from "../scenes/commit.lab";
import compaction from "../scenes/compaction.lab";
import crash from "../scenes/crash.lab";
import markers from "../scenes/markers.lab";
import queue from "../scenes/queue.lab";
import rebalance from "../scenes/rebalance.lab";
import retention from "../scenes/retention.lab";
import tour from "../scenes/tour.lab";

/** @typedef {import("offsetlab-wasm").Lab} Lab */

/** @type {Record<string, string>} */
const SCENES = { tour, commit, crash, retention, compaction, markers, queue, rebalance, blank: "" };

/**
 * A scene opens at the step before its first blank line, if it has one: what follows is the story.
 * @param {Lab} lab
 * @param {string} name
 */
export function openScene(lab, name) {
  const [setting] = SCENES[name].split("\n\n");
  lab.load(SCENES[name], setting.split("\n").filter((line) => /^[^#]/.test(line)).length);
}

/**
 * @param {import("./app.js").App} app
 * @param {HTMLElement} menu a popover
 */
export function fillScenesMenu(app, menu) {
  const entries = Object.keys(SCENES).map((name) => {
    const button = document.createElement("button");
    const summary = document.createElement("small");
    summary.textContent = app.say(`starter.${name}.summary`);
    button.append(app.say(`starter.${name}`), summary);
    button.addEventListener("click", () => {
      const hadOwnWork = !Object.values(SCENES).includes(app.text);
      openScene(app.lab, name);
      if (hadOwnWork) app.lab.notify(app.say("page.replaced"), true);
      menu.hidePopover();
    });
    return button;
  });
  menu.replaceChildren(...entries);
}
