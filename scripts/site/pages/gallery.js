// The figures of gallery/, baked.
/** @import { Course } from "./tracks.js" */
/** @import { Page } from "./layout.js" */
import { h } from "../../../web/lesson/tree.js";
import { bakeFigure } from "../bake.js";
import { SECTIONS } from "../gallery.js";
import { SAY } from "./layout.js";
import { lessonPath } from "./lessons.js";
import { raw, rootFrom, toHtml } from "./markup.js";

/**
 * @param {Course} course
 * @returns {Page}
 */
export function galleryPage({ language, entries }) {
  const [path, say] = [`${language}/gallery/`, SAY[language]];
  const root = rootFrom(path);
  /** @type {string[]} The same for every figure. */
  let wrapping = [];

  /** @param {(typeof SECTIONS)[number]["figures"][number]} figure */
  const exhibit = ({ name, lesson }) => {
    const [before, figure, after] = bakeFigure(`gallery/${name}.lab`, language, root);
    wrapping = [before, after];
    const entry = entries.find(({ slug }) => slug === lesson);
    if (!entry) throw new Error(`gallery/sections.json: there is no lesson ${lesson}`);
    const actions = h(
      "p",
      { class: "actions" },
      h("button", { type: "button", class: "copy scripted", "data-done": say("dialog.copied") }, say("gallery.copy")),
      h("a", { href: `${figure.match(/data-link="(.*?)"/)?.[1].replace("#", "?embed#")}` }, say("gallery.edit")),
      h("a", { href: root + lessonPath(language, entry) }, say("site.myths.see", entry.lesson.title)),
    );
    return h("div", { class: "exhibit", id: name }, raw(figure), actions);
  };
  const sections = SECTIONS.flatMap(({ name, title, figures }) => [
    h("h2", { id: name }, title[language]),
    h("div", { class: "exhibits" }, ...figures.map(exhibit)),
  ]);
  const contents = SECTIONS.map(({ name, title }) => h("a", { href: `#${name}` }, title[language]));
  const [title, description] = [say("site.gallery"), say("gallery.about")];
  const opening = h(
    "header",
    { class: "prose" },
    h("h1", {}, title),
    h("p", {}, description, " ", h("a", { href: `${root}${language}/first-figure/` }, say("gallery.tutorial"))),
    h("nav", { "aria-label": title }, ...contents),
  );
  const html = toHtml(h("div", { class: "gallery" }, opening, ...sections));
  return { path, language, title, description, html, isWide: true, data: { wrapping } };
}
