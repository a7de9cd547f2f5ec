// Builds a course in the page. The course file's text is all the state there is, and each control edits it.
/** @import { Outline } from "#types/Outline.js" */
/** @import { Source } from "../lesson/files.js" */
/** @import { Say } from "../lesson/lesson.js" */
/** @import { CourseFile } from "./course.js" */
import { loadEntry } from "../lesson/entries.js";
import { loadReader, readSource } from "../lesson/files.js";
import { find, h, show } from "../lesson/tree.js";
import { pickFiles, takeDrops } from "../pick-files.js";
import { saveFile } from "../save-file.js";
import { read, write } from "../storage.js";
import { decode } from "./address.js";
import { builderView, orderView, waysView } from "./builder-view.js";
import { copyFrom } from "./copy.js";
import { swapped, withItem, withLanguage, without, withTitle } from "./draft.js";
import { oneFile } from "./one-file.js";

const KEY = "course-draft";

/** @typedef {{ text: string, files: Source[] }} Draft */

/** @type {(fresh: Draft) => Draft} */
function loadDraft(fresh) {
  try {
    const { text, files } = JSON.parse(read(KEY) ?? "");
    return typeof text === "string" && Array.isArray(files) ? { text, files } : fresh;
  } catch {
    return fresh;
  }
}

/** The name of the file or the slug that a link ends in. */
const nameIn = (/** @type {string} */ href) => decode(href.split("#")[0]).replace(/\/$/, "").split("/").at(-1);

/**
 * @param {HTMLElement} main
 * @param {{ say: Say, language: string }} words
 */
export async function showBuilder(main, words) {
  const { say, language } = words;
  const { slugs } = SITE_LESSONS;
  const [reader, entries] = await Promise.all([
    loadReader(language, say),
    Promise.all(slugs.map((slug) => loadEntry(slug, language))),
  ]);
  /** @type {(text: string) => Outline} */
  const outlineOf = (text) => JSON.parse(reader.outline(text));
  const fresh = { text: `# ${say("build.untitled")}\n`, files: [] };
  let draft = loadDraft(fresh);
  /** @type {Draft[]} */
  const before = [];
  /** The course as the reader gives it, if it has no mistake. */
  let json = "";
  const links = () => outlineOf(draft.text).links;
  const lines = () => [...new Set(links().map(([line]) => line))];

  /** @type {(problems: string[], warnings?: string[]) => void} */
  function complain(problems, warnings = []) {
    const paragraphs = [
      ...problems.map((text) => h("p", { class: "refusal" }, text)),
      ...warnings.map((text) => h("p", { class: "checked" }, text)),
    ];
    show(find(main, ".problems"), h("div", {}, ...paragraphs));
  }

  /**
   * @param {Partial<Draft>} change
   * @param {string[]} [problems] with what was asked for
   */
  function edit(change, problems = []) {
    before.push(draft);
    keep({ ...draft, ...change }, problems);
  }

  /** @type {(next: Draft, problems: string[]) => void} */
  function keep(next, problems) {
    draft = next;
    update(problems);
    find(document, "#unsaved").hidden = write(KEY, JSON.stringify(draft));
  }

  /** Reads the course, and gives its link if it has one. */
  function compile() {
    const { text, files } = draft;
    const listed = files.filter(({ name }) => links().some(([, href]) => nameIn(href) === name));
    const originals = listed.map((file) => nameIn(reader.originalOf(file.text) ?? ""));
    const needed = files.filter((file) => listed.includes(file) || originals.includes(file.name));
    const sources = JSON.stringify([{ name: "course.md", text }, ...needed]);
    json = reader.course(sources, slugs);
    try {
      return new URL(`#course=${reader.pack(sources, language)}`, location.href).href;
    } catch {
      return undefined;
    }
  }

  /** @param {string[]} problems */
  function update(problems) {
    const outline = outlineOf(draft.text);
    json = "";
    find(main, ".ways").replaceChildren();
    try {
      // A course that has no list yet is no mistake.
      if (/^\s*([-*+]|\d+\.) |\]\(/m.test(draft.text)) show(find(main, ".ways"), waysView(compile(), say));
    } catch (error) {
      problems.push(/** @type {Error} */ (error).message);
    }
    /** @type {CourseFile | undefined} */
    const course = json ? JSON.parse(json) : undefined;
    const warnings = course?.warnings.map(({ file, problem }) =>
      say("build.warning", file, problem.line, problem.cause),
    );
    complain(problems, warnings);
    const isMissing = (/** @type {string} */ href) =>
      /\.(md|lab)$/i.test(`${nameIn(href)}`) && !draft.files.some(({ name }) => name === nameIn(href));
    const titleOf = (/** @type {string} */ href) =>
      course?.items.find(({ id }) => id === course.links[href])?.lesson?.title ??
      entries.find(({ slug }) => slug === nameIn(href))?.lesson.title ??
      (isMissing(href) ? say("build.missing", `${nameIn(href)}`) : nameIn(href) || say("exercise.name"));
    const titles = lines().map((line) =>
      outline.links.flatMap(([own, href]) => (own === line ? titleOf(href) : [])).join(" · "),
    );
    show(find(main, ".order"), orderView(titles, say));
    for (const box of main.querySelectorAll(".site input")) {
      Object.assign(box, { checked: outline.links.some(([, href]) => nameIn(href) === box.getAttribute("value")) });
    }
    const values = { "[name=title]": outline.title, select: outline.language ?? "", textarea: draft.text };
    for (const [selector, value] of Object.entries(values)) {
      // Writing into the field that is being typed in would end an IME's syllable.
      if (!find(main, selector).matches(":focus")) Object.assign(find(main, selector), { value });
    }
    find(main, '[data-action="undo"]').hidden = before.length === 0;
  }

  /** @param {File[]} dropped */
  async function add(dropped) {
    let { text, files } = draft;
    const problems = [];
    /** @type {Source[]} */
    const added = [];
    for (const file of dropped) {
      try {
        if (!/\.(md|lab)$/i.test(file.name)) throw new Error(say("build.wrong-file", file.name));
        const source = await readSource(file, say);
        const { is_lesson, links } = outlineOf(source.text);
        if (/\.md$/i.test(file.name) && !is_lesson && links.length > 0) text = source.text.replace(/\r\n?/g, "\n");
        else added.push(source);
      } catch (error) {
        problems.push(/** @type {Error} */ (error).message);
      }
    }
    // A mended file takes the place of its namesake. A translation and its original may share a name.
    const isSame = (/** @type {Source} */ one, /** @type {Source} */ other) =>
      one.name === other.name && !reader.originalOf(one.text) === !reader.originalOf(other.text);
    files = [...files.filter((file) => !added.some((other) => isSame(file, other))), ...added];
    const originals = files.map((file) => nameIn(reader.originalOf(file.text) ?? ""));
    for (const source of added) {
      const isOriginal = originals.includes(source.name) && !reader.originalOf(source.text);
      const isListed = outlineOf(text).links.some(([, href]) => nameIn(href) === source.name);
      if (!isOriginal && !isListed) text = withItem(text, source.name);
    }
    edit({ text, files }, problems);
  }

  /** @type {(matches: (link: Outline["links"][number]) => boolean) => void} */
  function remove(matches) {
    let { text } = draft;
    for (const link of links().filter(matches).reverse()) text = without(text, outlineOf(text).links, link);
    edit({ text });
  }

  /** @type {(button: HTMLElement, by: number) => void} */
  function move({ dataset: { index, action } }, by) {
    const [upper, lower] = [Number(index), Number(index) + by].sort((a, b) => a - b).map((row) => lines()[row]);
    if (!upper || !lower) return;
    edit({ text: swapped(draft.text, upper, lower) });
    find(main, `[data-action="${action}"][data-index="${Number(index) + by}"]`).focus();
  }

  const page = show(main, builderView(entries, words), {
    up: (button) => move(button, -1),
    down: (button) => move(button, 1),
    remove: ({ dataset }) => remove(([line]) => line === lines()[Number(dataset.index)]),
    add: () => pickFiles(".md,.lab", add),
    copy: (button) => copyFrom(button, say),
    save: () => saveFile("course.md", new Blob([draft.text])),
    download: () =>
      oneFile(json).then(
        (file) => saveFile("workshop.html", file),
        () => complain([say("build.download.failed")]),
      ),
    clear: () => edit(fresh),
    undo: () => keep(before.pop() ?? draft, []),
  });
  page.addEventListener("input", ({ target }) => {
    const { value, checked, name, type } = /** @type {HTMLInputElement} */ (target);
    if (type === "checkbox" && !checked) remove(([, href]) => nameIn(href) === value);
    else if (type === "checkbox") edit({ text: withItem(draft.text, value) });
    else if (type === "textarea") edit({ text: value });
    else if (type === "select-one") edit({ text: withLanguage(draft.text, value) });
    else if (name === "title") edit({ text: withTitle(draft.text, value) });
  });
  page.addEventListener("submit", (event) => {
    event.preventDefault();
    const field = /** @type {HTMLInputElement} */ (find(main, "[name=link]"));
    const packed = field.value.match(/#(?:exercise=)?(v\d+\.[\w.-]*)/)?.[1] ?? "";
    try {
      if (!packed) throw new Error(say("build.link.wrong"));
      reader.lesson(JSON.stringify([{ name: "exercise.lab", text: reader.unpack(packed)[0] }]));
      edit({ text: withItem(draft.text, `#exercise=${packed}`) });
      field.value = "";
    } catch (error) {
      complain([/** @type {Error} */ (error).message]);
    }
  });
  takeDrops(main, add);
  update([]);
  return { close: () => reader.free() };
}
