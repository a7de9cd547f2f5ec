// The faults and bounds of a search, as a form.
/** @import { Bounds, Fault, Outline } from "./report.js" */
import { make } from "../share/dom.js";

/** @type {Record<Fault, string>} */
const FAULTS = {
  crash: "explore.crash",
  stall: "explore.stall",
  "failed-commit": "explore.failed-commit",
  "lost-ack": "explore.lost-ack",
  exception: "explore.exception",
  poison: "explore.poison",
  "refused-send": "explore.refused-send",
  "lost-leader": "explore.lost-leader",
};

/** @type {[name: "records" | "max_faults" | "max_states", label: string, offered: number[]][]} */
const NUMBERS = [
  ["records", "explore.most-records", [1, 2, 3, 4, 5]],
  ["max_faults", "explore.most-faults", [0, 1, 2, 3, 4]],
  ["max_states", "explore.most-states", [10_000, 100_000, 1_000_000, 5_000_000]],
];

/**
 * @param {import("../app.js").App} app
 * @param {Outline} outline
 * @returns {{ fields: HTMLElement[], read: () => Partial<Bounds> }}
 */
export function boundsFields(app, { bounds, services }) {
  /** @type {(value: string, checked: boolean) => HTMLInputElement} */
  const box = (value, checked) => make("input", { type: "checkbox", value, checked });
  /** @type {(key: string, labels: HTMLElement[]) => HTMLElement} */
  const group = (key, labels) => make("fieldset", {}, make("legend", {}, app.say(key)), ...labels);
  const kinds = /** @type {Fault[]} */ (Object.keys(FAULTS));
  const faults = kinds.map((fault) => box(fault, bounds.faults.includes(fault)));
  const victims = services.map((name) => box(name, !bounds.spare.includes(name)));
  const selects = NUMBERS.map(([name, , offered]) => {
    const values = [...new Set([...offered, bounds[name]])].sort((a, b) => a - b);
    const option = (/** @type {number} */ value) =>
      make("option", { value: String(value), selected: value === bounds[name] }, value.toLocaleString(app.language));
    return make("select", { name }, ...values.map(option));
  });
  const fields = [
    group(
      "explore.fault-kinds",
      kinds.map((fault, index) =>
        make("label", { title: app.say(`${FAULTS[fault]}.hint`) }, faults[index], app.say(FAULTS[fault])),
      ),
    ),
    make(
      "div",
      { className: "numbers" },
      ...NUMBERS.map(([, key], index) => make("label", {}, app.say(key), selects[index])),
    ),
  ];
  if (services.length > 1) {
    const labels = victims.map((victim) => make("label", {}, victim, make("code", {}, victim.value)));
    fields.splice(1, 0, group("explore.victims", labels));
  }
  const read = () => ({
    faults: kinds.filter((_, index) => faults[index].checked),
    spare: services.length > 1 ? services.filter((_, index) => !victims[index].checked) : bounds.spare,
    ...Object.fromEntries(selects.map(({ name, value }) => [name, Number(value)])),
  });
  return { fields, read };
}
