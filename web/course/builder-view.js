// The markup of the page that builds a course.
/** @import { Entry, Say } from "../lesson/lesson.js" */
/** @import { Tree } from "../lesson/tree.js" */
import { LANGUAGES } from "../catalogue.js";
import { isLocal } from "../deck/room.js";
import { button, h } from "../lesson/tree.js";
import { manualPath } from "../site/sections.js";
import { addressOf } from "./address.js";
import { copyField } from "./copy.js";
import { ROOT } from "./load.js";

/** @type {(entries: Entry[], words: { say: Say, language: string }) => Tree} */
export function builderView(entries, { say, language }) {
  const tracks = [...new Set(entries.map(({ track }) => track))].map((track) => {
    const boxes = entries
      .filter((entry) => entry.track === track)
      .map(({ slug, lesson }) => h("label", {}, h("input", { type: "checkbox", value: slug }), lesson.title));
    return h("fieldset", {}, h("legend", {}, track), ...boxes);
  });
  const names = LANGUAGES.map((code) =>
    h("option", { value: code }, new Intl.DisplayNames(code, { type: "language" }).of(code)),
  );
  const own = h(
    "section",
    { class: "own" },
    h("h2", {}, say("build.order")),
    h(
      "div",
      { class: "naming" },
      h("label", {}, say("build.name"), h("input", { name: "title", autocomplete: "off" })),
      h(
        "label",
        {},
        say("build.language"),
        h("select", {}, h("option", { value: "" }, say("build.language.any")), ...names),
      ),
    ),
    h("div", { class: "order" }),
    h("p", { class: "adding" }, button("add", say("build.add")), say("build.add.about")),
    h(
      "form",
      {},
      h("label", {}, say("build.link"), h("input", { name: "link", autocomplete: "off" })),
      h("button", {}, say("build.link.add")),
    ),
    h("div", { class: "problems", role: "alert" }),
    h("div", { class: "ways" }),
    h(
      "details",
      {},
      h("summary", {}, say("build.text")),
      h("label", {}, say("build.text.about"), h("textarea", { rows: 12, spellcheck: "false" })),
    ),
    h(
      "p",
      { class: "actions" },
      button("save", say("build.save"), { class: "quiet" }),
      button("clear", say("build.clear"), { class: "quiet" }),
      button("undo", say("ui.undo"), { class: "quiet", hidden: true }),
    ),
  );
  const ready = AGENDAS[language].flatMap(({ id, title }, index) => [
    index === 0 ? `${say("build.ready")} ` : " · ",
    h("a", { href: addressOf(`course=${id}`) }, title),
  ]);
  return h(
    "article",
    { class: "prose builder" },
    h("h1", {}, say("build.title")),
    h(
      "p",
      {},
      say("build.about"),
      " ",
      h("a", { href: ROOT + manualPath(language, "workshops") }, say("build.how")),
      h("br", {}),
      ...ready,
    ),
    own,
    h("section", { class: "site" }, h("h2", {}, say("build.site")), ...tracks),
  );
}

/** @type {(titles: string[], say: Say) => Tree} */
export function orderView(titles, say) {
  if (titles.length === 0) return h("p", { class: "blank" }, say("build.nothing"));
  const rows = titles.map((title, index) => {
    /** @type {(action: string, sign: string, key: string, isOff?: boolean) => Tree} */
    const control = (action, sign, key, isOff) =>
      button(action, sign, {
        "aria-label": say(key, title),
        "data-index": index,
        "aria-disabled": isOff && "true",
        "data-once": action === "remove",
      });
    return h(
      "li",
      {},
      h("span", {}, title),
      control("up", "↑", "build.up", index === 0),
      control("down", "↓", "build.down", index === titles.length - 1),
      control("remove", "✕", "build.remove"),
    );
  });
  return h("ol", {}, ...rows);
}

/** Chat tools and mail cut or refuse longer links. */
const LONGEST_LINK = 8000;

/** @type {(link: string | undefined, say: Say) => Tree} */
export const waysView = (link, say) =>
  h(
    "div",
    {},
    h(
      "p",
      { class: "actions" },
      button("download", say("build.download"), { class: "primary" }),
      link ? h("a", { class: "button", href: link }, say("build.open")) : undefined,
    ),
    ...(link && link.length <= LONGEST_LINK
      ? [copyField(say("build.share"), link, say), isLocal() && h("p", { class: "checked" }, say("build.local"))]
      : [h("p", { class: "checked" }, say("build.too-long"))]),
  );
