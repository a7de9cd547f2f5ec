// The starter scenes. Each is a script in scenes/, with its title and summary in the catalogue.
import { openScene } from "./open-scene.js";
import { read, write } from "./storage.js";

/** @typedef {import("./app.js").App} App */

const PUT_ASIDE = "replaced-script";

/** @type {Record<string, string>} */
const SCENES = { ...STARTERS, blank: "" };

/** The menu's headings, each with its scenes. */
const SECTIONS = {
  basics: "tour commit crash markers retention compaction blank",
  consumers: "rebalance cooperative static-member async-commit librdkafka offsets-log offset-expiry",
  producers: "buffer lost-ack replicas unclean",
  queues: "queue poison acknowledge share share-poison",
  applications: "settlement search-index burrow",
};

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
  const sections = Object.entries(SECTIONS).map(([heading, names]) => {
    const [section, title] = [document.createElement("section"), document.createElement("h2")];
    title.textContent = app.say(`starter.section.${heading}`);
    section.append(title, ...names.split(" ").map((name) => entry(name, () => openScene(app.lab, SCENES[name]))));
    return section;
  });
  if (putAside) sections[0].append(entry("own", () => app.lab.load(putAside)));
  menu.replaceChildren(...sections);
}
