// A report as markup. It has no style of its own beyond style/page/explore.css, which comes with the dialogs'.
/** @import { Failure, Finding, Mend, Report } from "./report.js" */
import { button, make } from "../share/dom.js";

/**
 * @typedef {object} Setting
 * @property {(key: string, ...values: string[]) => string} say
 * @property {(script: string, step: number) => void} replay shows a script at that step
 * @property {(mend: Mend) => void} [tryMend] without it, a mend has no button
 */

const ANSWERS = { fails: "explore.fails", holds: "explore.holds", "not-finished": "explore.not-finished" };

/**
 * @param {Report} report
 * @param {Setting} setting
 */
export function reportView(report, setting) {
  const findings = report.properties.map((finding) => findingView(finding, setting));
  const aside = (/** @type {string} */ text) => make("p", { className: "about" }, text);
  const list = make("ul", {}, ...findings);
  const leftOut = make(
    "div",
    { className: "left-out", hidden: report.left_out.length === 0 },
    make("h3", {}, setting.say("explore.left-out")),
    ...report.left_out.map(aside),
  );
  return make("div", { className: "findings" }, list, aside(report.summary), leftOut, ...report.notes.map(aside));
}

/**
 * @param {Finding} finding
 * @param {Setting} setting
 */
function findingView({ property, title, answer, sentence, failure }, setting) {
  const heading = make("h3", {}, make("span", {}, title), " ", make("b", {}, setting.say(ANSWERS[answer])));
  const item = make("li", { className: answer }, heading);
  item.dataset.property = property;
  if (sentence) item.append(make("p", {}, sentence));
  if (answer === "holds") item.append(make("p", { className: "about" }, setting.say("explore.see-left-out")));
  if (failure) item.append(...failureView(failure, setting), ...mendsView(failure, setting));
  return item;
}

/**
 * @param {Failure} failure
 * @param {Setting} setting
 */
function failureView({ script, fatal_step, story, fatal_in_story }, { say, replay }) {
  const lines = story.map((line, index) => {
    const [, code, comment = ""] = line.match(/^(.*?)(?: +# (.*))?$/) ?? [];
    return make(
      "li",
      { className: index === fatal_in_story ? "fatal" : "" },
      make("code", {}, code),
      make("i", {}, comment),
    );
  });
  const watch = button(say("explore.replay"), () => replay(script, fatal_step), "primary replay");
  return [
    watch,
    make("details", {}, make("summary", {}, say("explore.story", String(story.length))), make("ol", {}, ...lines)),
  ];
}

/**
 * @param {Failure} failure
 * @param {Setting} setting
 */
function mendsView({ mends, undecided_mends }, { say, tryMend }) {
  if (!mends) return [];
  const items = mends.map((mend) => {
    const text = make("span", {}, make("code", {}, mend.setting), " ", mend.sentence);
    const action = tryMend && button(say("explore.try"), () => tryMend(mend));
    if (action) action.ariaLabel = `${action.textContent}: ${mend.setting}`;
    return make("li", { className: mend.breaks.length > 0 ? "costly" : "" }, text, ...(action ? [action] : []));
  });
  const undecided = undecided_mends > 0 ? ` ${say("explore.undecided", String(undecided_mends))}` : "";
  const lead = say(items.length > 0 ? "explore.mends" : "explore.no-mends");
  if (items.length === 0) return [make("p", { className: "about" }, lead + undecided)];
  const after = undecided ? [make("p", { className: "about" }, undecided)] : [];
  return [make("p", { className: "about" }, lead), make("ul", { className: "mends" }, ...items), ...after];
}
