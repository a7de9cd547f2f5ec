// The playground's HTML, which stands in for src/ui/shell until the wasm has come. web/page/waiting.js works it, and
// finds each control's live twin by its name.
import { readFileSync } from "node:fs";
import { h } from "../../web/lesson/tree.js";
import { sectionsOf } from "../../web/site/sections.js";
import { LANGUAGES } from "./catalogues.js";
import { offsetlab } from "./cli.js";
import { nameOf, SAY } from "./pages/layout.js";
import { toHtml } from "./pages/markup.js";
import { plainText } from "./pages/search.js";
import { still } from "./stills.js";

const SCENE = "scenes/tour.lab";
const WIDTHS = { wide: 1040, narrow: 390 };
const TOOLBAR = ["ui.add-menu", "do.wait"];

const stepsIn = (/** @type {string} */ script) => script.split("\n").filter((line) => /^[^#]/.test(line));
const script = readFileSync(SCENE, "utf8");
const [lines, opening] = [stepsIn(script), stepsIn(script.split("\n\n")[0]).length];

/** @param {string} language */
function drawSteps(language) {
  return Array.from({ length: lines.length + 1 }, (_, step) => {
    const draw = (/** @type {number} */ width) =>
      offsetlab(["render", SCENE, `--step=${step}`, `--width=${width}`, `--lang=${language}`]);
    const [wide, narrow, place] = [
      draw(WIDTHS.wide),
      draw(WIDTHS.narrow),
      SAY[language]("ui.place", step, lines.length),
    ];
    const sentence = plainText(wide.match(/<title>(.*?)<\/title>/)?.[1] ?? "");
    return {
      place,
      sentence,
      picture: still({ wide, narrow }, { "data-place": place, "data-sentence": sentence, "data-opening": true }),
    };
  });
}

/**
 * @param {string} language
 * @param {ReturnType<typeof drawSteps>[number]} shown
 */
function page(language, { place, sentence, picture }) {
  const say = SAY[language];
  /** @type {(key: string, attributes?: Parameters<typeof h>[1]) => ReturnType<typeof h>} */
  const button = (key, attributes) => h("button", { type: "button", ...attributes }, say(key));
  const next = LANGUAGES[(LANGUAGES.indexOf(language) + 1) % LANGUAGES.length];
  const links = sectionsOf(language).map(({ key, path }) =>
    h("a", path === "#play" ? { "aria-current": "page" } : { href: path }, say(key)),
  );
  const navigation = h("nav", { "aria-label": say("site.sections") }, ...links);
  const header = h(
    "header",
    {},
    h("h1", {}, h("a", { href: `${language}/` }, "Offset Lab")),
    navigation,
    button("page.scenes"),
    h(
      "div",
      { id: "more", popover: true },
      navigation,
      button("work.title"),
      button("page.explore"),
      button("page.explain"),
      ...["auto", "light", "dark"].map((value) => button(`page.theme.${value}`, { class: "quiet", value })),
      h("button", { type: "button", class: "quiet", lang: next }, nameOf(next)),
      button("page.present"),
      button("page.embed"),
    ),
    button("page.menu", { popovertarget: "more" }),
    button("page.share", { class: "primary" }),
  );
  const welcome = h(
    "aside",
    { id: "welcome", "aria-label": say("page.start"), "data-opening": true },
    h("span", {}, say("page.welcome")),
    h("a", { href: `${language}/lessons/queue-commit/` }, say("page.start")),
  );
  const failure = h(
    "div",
    { id: "failure", role: "alert", hidden: true },
    h("p", {}, say("page.unloadable")),
    h("p", {}, say("page.panicked")),
    h("pre", {}),
    button("page.rescue", { class: "primary" }),
    button("page.afresh"),
  );
  const stage = h(
    "div",
    { class: "stage" },
    h("div", { class: "toolbar", role: "group", "aria-label": say("ui.add") }, ...TOOLBAR.map((key) => button(key))),
    h("noscript", {}, h("p", { class: "refusal" }, say("page.unscripted"))),
    picture,
    h("p", { id: "loading", class: "blank", hidden: true }, say("page.loading")),
  );
  const slider = {
    type: "range",
    max: lines.length,
    value: opening,
    "aria-label": say("ui.timeline"),
    "aria-valuetext": place,
  };
  const bar = h("rect", { class: "progress", height: "100%", width: `${(100 * opening) / lines.length}%` });
  const dock = h(
    "div",
    { class: "dock" },
    h(
      "div",
      { class: "notice-area", role: "status" },
      h("p", { id: "kept", class: "notice", hidden: true }, say("page.waiting")),
    ),
    h("div", { class: "story", "aria-live": "polite" }, h("p", { class: "sentence", "data-opening": true }, sentence)),
    h(
      "div",
      { class: "transport" },
      h(
        "div",
        { class: "buttons" },
        button("ui.back", { class: "back", "data-move": -1 }),
        button("ui.play", { class: "primary" }),
        button("ui.step", { class: "forward", "data-move": 1 }),
      ),
      h(
        "div",
        { class: "scrubber", "data-opening": true },
        h("svg", { class: "track", "aria-hidden": "true" }, bar),
        h("input", slider),
      ),
      h("div", { class: "extras" }, h("span", { class: "position", "data-opening": true }, place)),
    ),
  );
  const tabs = ["ui.script", "ui.events", "ui.ledger", "ui.tools"].map((key, index) =>
    button(key, { class: "tab", "aria-pressed": String(index === 0) }),
  );
  const listing = lines.map((line, index) => h("li", { "aria-current": index + 1 === opening && "step" }, line));
  const command = {
    "aria-label": say("ui.command"),
    placeholder: say("ui.type-here"),
    spellcheck: "false",
    autocapitalize: "off",
  };
  const side = h(
    "div",
    { class: "side" },
    h("div", { class: "tabs" }, ...tabs),
    h("div", { class: "scrolling", tabindex: 0 }, h("ol", { class: "listing", "data-opening": true }, ...listing)),
    h("div", { class: "prompt" }, h("input", command)),
  );
  return [
    header,
    welcome,
    failure,
    h("main", {}, h("div", { class: "lab-frame" }, h("div", { class: "lab full" }, stage, dock, side))),
  ];
}

/** The first language is the page itself. What only a script can use comes after it, and so does not hold it up. */
export function playgroundBody() {
  const parts = LANGUAGES.flatMap((language, index) => {
    const steps = drawSteps(language);
    const own = page(language, steps[opening]);
    const stills = h("template", { id: `stills-${language}` }, ...steps.map(({ picture }) => picture));
    return [...(index === 0 ? own : [h("template", { id: `page-${language}` }, ...own)]), stills];
  });
  return parts.map(toHtml).join("");
}
