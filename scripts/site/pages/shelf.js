// The list of lessons by track. web/lesson/shelf.js adds the reader's progress.
import { h } from "../../../web/lesson/tree.js";
import { manualPath } from "../../../web/site/sections.js";
import { SAY } from "./layout.js";
import { rootFrom, toHtml } from "./markup.js";

/** The lesson whose third step is the picture at the top. */
const COVER = "commit-is-next";

/**
 * @param {import("./tracks.js").Course} course
 * @returns {import("./layout.js").Page}
 */
export function shelfPage({ language, tracks, entries, still }) {
  const [path, say] = [`${language}/lessons/`, SAY[language]];
  const root = rootFrom(path);
  const [title, description] = [say("site.shelf"), say("site.shelf.about", entries.length)];
  const cover = entries.find(({ slug }) => slug === COVER)?.lesson.beats[2].figure;
  const button = (/** @type {string} */ id, /** @type {string} */ label) => h("button", { type: "button", id }, label);
  const link = (/** @type {string} */ to, /** @type {string} */ label) =>
    h("p", {}, h("a", { href: root + to }, label));

  const opening = h(
    "div",
    {},
    h("h1", {}, title),
    h("p", {}, description),
    h("a", { id: "start", href: `${entries[0].slug}/` }, say("reader.start", entries[0].lesson.title)),
  );
  const lists = tracks.map((track, index) => {
    const items = track.entries.map(({ slug, number, lesson }) => {
      const parts = [h("i", {}, String(number)), h("b", {}, lesson.title), h("span", { class: "state" })];
      return h("li", {}, h("a", { href: `${slug}/`, "data-slug": slug }, ...parts));
    });
    const heading = h(
      "div",
      {},
      h("p", { class: "tag" }, say("site.track", index + 1)),
      h("h2", {}, track.title),
      h("p", {}, track.about),
    );
    return h("section", { class: "track" }, heading, h("ol", {}, ...items));
  });
  const progress = h(
    "section",
    { class: "scripted" },
    h("h2", {}, say("site.progress")),
    h("p", {}, h("span", { id: "tally" }), " ", say("site.progress.about")),
    h(
      "p",
      { class: "actions" },
      button("export", say("site.export")),
      button("import", say("site.import")),
      button("reset", say("site.reset")),
      h("button", { type: "button", id: "undo-reset", hidden: true }, say("ui.undo")),
    ),
    h("p", { id: "progress-status", role: "status" }),
  );
  const own = h(
    "section",
    { class: "scripted" },
    h("h2", {}, say("site.own")),
    h("p", {}, say("site.own.about")),
    h("p", { class: "actions" }, button("own", say("site.own.open"))),
    h("p", { id: "own-status", class: "refusal", role: "alert" }),
    link(manualPath(language, "lessons"), say("site.own.how")),
  );
  const hosts = h(
    "section",
    {},
    h("h2", {}, say("site.hosts")),
    h("p", {}, say("site.hosts.about")),
    link(`${language}/hosts/`, say("site.hosts.guide")),
    link("course.html", say("site.hosts.build")),
  );
  const hero = h("header", {}, opening, cover && still(cover));
  const html = toHtml(
    h("div", { class: "shelf" }, hero, ...lists, h("div", { class: "chores" }, progress, own, hosts)),
  );
  return { path, language, title, description, html };
}
