// Which design can lose or repeat. Each verdict is searched now.
/** @import { Finding } from "#types/Finding.js" */
/** @import { Property } from "#types/Property.js" */
/** @import { Report } from "#types/Report.js" */
/** @import { Page } from "./layout.js" */
import { h } from "../../../web/lesson/tree.js";
import { manualPath } from "../../../web/site/sections.js";
import { IS_RELEASE, offsetlab } from "../cli.js";
import { readDesigns } from "../designs.js";
import { SAY } from "./layout.js";
import { rootFrom, toHtml } from "./markup.js";

/** @type {Property[]} */
const COLUMNS = ["nothing-lost", "no-repeat"];
const HEADS = ["designs.can-lose", "designs.can-repeat"];
/** @type {Record<string, Property>} The designs that are there for another property. */
const FURTHER = { "send-then-commit": "no-phantom", "two-relays": "order-kept", "last-plus-one": "lag-reaches-zero" };
/** An unoptimised search is many times slower. The page states whichever bounds it had. */
const BOUNDS = IS_RELEASE ? [] : ["--records=2", "--max-faults=1"];

/**
 * @param {string} language
 * @returns {Record<string, Report>}
 */
function searchAll(language) {
  const reports = Object.entries(readDesigns()).map(([name, script]) => {
    const options = [...BOUNDS, `--properties=${FURTHER[name] ?? COLUMNS}`, `--lang=${language}`];
    return [name, JSON.parse(offsetlab(["explore", "-", "--json", "--no-mends", ...options], script))];
  });
  return Object.fromEntries(reports);
}

/**
 * @param {string} language
 * @returns {Page}
 */
export function designsPage(language) {
  const [path, say, reports] = [`${language}/designs/`, SAY[language], searchAll(language)];
  const root = rootFrom(path);

  /** @type {(name: string, finding: Finding, text: string, question?: string) => ReturnType<typeof h>} */
  const link = (name, { title, answer, failure }, text, question = title) => {
    const step = failure ? [`--step=${failure.fatal_step}`] : [];
    const href =
      root +
      new URL(offsetlab(["link", "-", `--lang=${language}`, ...step], failure?.script ?? reports[name].design)).hash;
    return h(
      "a",
      { href, class: answer, "aria-label": say("designs.cell", question, text, say(`design.${name}`)) },
      text,
    );
  };
  /** @type {(name: string, property: Property) => ReturnType<typeof h>} */
  const cell = (name, property) => {
    const finding = reports[name].properties.find((finding) => finding.property === property);
    if (!finding) return h("td", {}, "–");
    const causes = finding.failure?.faults.map((fault) => say(`explore.${fault}`)).join(", ");
    const verdict = link(
      name,
      finding,
      say(finding.failure ? "designs.yes" : "designs.no"),
      say(HEADS[COLUMNS.indexOf(property)]),
    );
    return h("td", {}, verdict, causes !== undefined && h("small", {}, causes || say("designs.faultless")));
  };
  /** @type {(name: string) => ReturnType<typeof h>} */
  const furtherCell = (name) => {
    const [finding] = reports[name].properties;
    const verdict = link(name, finding, say(finding.failure ? "explore.replay" : "explore.holds"));
    return h("td", {}, verdict, " ", finding.sentence);
  };
  /** @type {(kind: string, heads: string[], names: string[], cells: (name: string) => ReturnType<typeof h>[]) => ReturnType<typeof h>} */
  const table = (kind, heads, names, cells) => {
    const rows = names.map((name) =>
      h("tr", { "data-design": name }, h("th", { scope: "row" }, say(`design.${name}`)), ...cells(name)),
    );
    const head = h("tr", {}, ...["explore.design", ...heads].map((key) => h("th", { scope: "col" }, say(key))));
    return h("table", { class: kind }, h("thead", {}, head), h("tbody", {}, ...rows));
  };

  const names = Object.keys(reports).filter((name) => !(name in FURTHER));
  const { records, max_faults } = reports[names[0]].bounds;
  const states = Object.values(reports).reduce((sum, report) => sum + report.states, 0);
  const [title, description] = [say("designs.title"), say("designs.about")];
  const article = h(
    "article",
    { class: "prose designs" },
    h("h1", {}, title),
    h("p", {}, description),
    table("main", HEADS, names, (name) => COLUMNS.map((column) => cell(name, column))),
    h("p", {}, say("designs.bounds", records, max_faults, states.toLocaleString(language))),
    h("h2", {}, say("designs.further")),
    table("further", ["designs.what-happens"], Object.keys(FURTHER), (name) => [furtherCell(name)]),
    h("h2", {}, say("designs.own")),
    h(
      "p",
      {},
      say("designs.own.hint"),
      " ",
      h("a", { href: root + manualPath(language, "explore") }, say("designs.manual")),
    ),
  );
  return { path, language, title, description, html: toHtml(article) };
}
