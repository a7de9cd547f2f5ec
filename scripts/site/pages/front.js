// The front page: one question, its figure, and four ways on. web/site/front.js works it.
/** @import { Assets, Page } from "./layout.js" */
import { h } from "../../../web/lesson/tree.js";
import { letterOf } from "../../../web/lesson/view.js";
import { bakeFigure } from "../bake.js";
import { bodyOf, metadata, SAY } from "./layout.js";
import { raw, rootFrom, toHtml } from "./markup.js";

/**
 * @param {string} language
 * @param {string} path
 * @returns {Page}
 */
export function frontPage(language, path) {
  const [root, say] = [rootFrom(path), SAY[language]];
  const [, figure] = bakeFigure("pages/front.lab", language, root);
  const question = figure.match(/class="olb-question".*?<p>(.*?)<\/p>/)?.[1] ?? "";
  const answer = figure.match(/class="olb-verdict">(.*?)</)?.[1] ?? "";
  const options = [...figure.matchAll(/data-verdict=".*?">\(\w\) (.*?)<\/button>/g)].map(([, label], index) =>
    h(
      "button",
      { type: "button", class: "option", "data-right": answer.includes(label) },
      h("b", { class: "letter" }, letterOf(index)),
      " ",
      raw(label),
    ),
  );
  /** @type {(to: string, name: string, about: string) => ReturnType<typeof h>} */
  const way = (to, name, about) => h("li", {}, h("a", { href: root + to }, say(name)), h("p", {}, say(about)));
  const ways = h(
    "ul",
    { class: "ways" },
    way(`${language}/lessons/`, "front.learn", "front.learn.about"),
    way(`${language}/first-figure/`, "front.embed", "front.embed.about"),
    way(`${language}/hosts/`, "front.teach", "front.teach.about"),
    way("#explain", "front.debug", "front.debug.about"),
  );
  const [title, description] = [say("front.title"), say("front.about")];
  const html = h(
    "div",
    { class: "front" },
    h("header", {}, h("h1", {}, title), h("p", {}, say("front.lead"))),
    h(
      "div",
      { class: "question", role: "group", "aria-labelledby": "question" },
      h("h2", { id: "question" }, raw(question)),
      ...options,
      h("small", {}, say("front.checked")),
    ),
    raw(figure),
    ways,
  );
  return { path, language, title, description, html: toHtml(html), isFront: true };
}

/**
 * @param {Assets} assets
 * @returns the HTML that index.html has of it
 */
export function frontOfIndex(assets) {
  const page = frontPage("en", "");
  const head = [...metadata(page), h("style", { id: "front-style" }, raw(assets.front.style))];
  return { head: head.map(toHtml).join(""), body: bodyOf(page, assets).map(toHtml).join("") };
}
