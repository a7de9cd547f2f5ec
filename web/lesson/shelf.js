// The list of lessons: marks the reader's progress on it, and wires the buttons under it.
/** @import { Say } from "./lesson.js" */
/** @import { Progress } from "./progress.js" */
import { BakedPlayer } from "../baked/player.js";
import { pickFiles, takeDrops } from "../pick-files.js";
import { readText } from "../read-text.js";
import { saveFile } from "../save-file.js";
import { clearProgress, loadProgress, mergeProgress, parseProgress, spellProgress } from "./progress.js";

/**
 * @param {HTMLElement} root what scripts/site/pages/shelf.js writes
 * @param {Say} say
 * @param {(files: File[]) => Promise<unknown>} openOwn rejects with what is wrong
 */
export function wireShelf(root, say, openOwn) {
  const find = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (root.querySelector(selector));
  const [status, complaint, undo] = ["#progress-status", "#own-status", "#undo-reset"].map(find);
  /** @type {Progress[]} */
  const beforeResets = [];
  new BakedPlayer(find(".olb"));

  /**
   * @param {boolean} isStored
   * @param {string} news
   */
  function tell(isStored, news) {
    status.textContent = isStored ? news : say("reader.unsaved");
    undo.hidden = beforeResets.length === 0;
    markProgress(root, say);
  }

  find("#export").onclick = () => saveFile("offset-lab-progress.json", new Blob([spellProgress(loadProgress())]));
  find("#reset").onclick = () => {
    beforeResets.unshift(loadProgress());
    tell(clearProgress(), say("reader.was-reset"));
  };
  undo.onclick = () => tell(beforeResets.splice(0).map(mergeProgress).every(Boolean), "");
  find("#import").onclick = () =>
    pickFiles(".json", async ([file]) => {
      const imported = parseProgress(await readText(file));
      if (!imported) return status.replaceChildren(say("reader.not-progress", file.name));
      tell(mergeProgress(imported), say("reader.imported"));
    });

  const open = (/** @type {File[]} */ files) =>
    openOwn(files).catch((error) => {
      complaint.textContent = error.message;
      complaint.scrollIntoView({ block: "nearest" });
    });
  find("#own").onclick = () => pickFiles(".md,.lab", open);
  takeDrops(root, open);
  markProgress(root, say);
}

/**
 * @param {HTMLElement} root
 * @param {Say} say
 */
export function markProgress(root, say) {
  const progress = loadProgress();
  const links = [...root.querySelectorAll("a[data-slug]")].map((link) => {
    const place = progress[link.getAttribute("data-slug") ?? ""];
    const isBegun = place && place.reached > 0;
    link.className = place?.done ? "done" : isBegun ? "begun" : "";
    link
      .querySelector(".state")
      ?.replaceChildren(place?.done ? say("reader.done") : isBegun ? say("reader.begun") : "");
    return link;
  });
  const open = links.filter((link) => link.className !== "done");
  root.querySelector("#tally")?.replaceChildren(say("reader.tally", links.length - open.length, links.length));
  const isNew = links.every((link) => link.className === "");
  const next = open.find((link) => link.className === "begun") ?? open[0] ?? links[0];
  const start = root.querySelector("#start");
  start?.setAttribute("href", next.getAttribute("href") ?? "");
  start?.replaceChildren(say(isNew ? "reader.start" : "reader.continue", next.querySelector("b")?.textContent ?? ""));
}
