// The static pages: lessons, the manual and the rest.
/** @import { Entry } from "../../../web/lesson/lesson.js" */
/** @import { Assets, Page } from "./layout.js" */
import { createHash } from "node:crypto";
import { cp, mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { dataUrl, writeAsset } from "../assets.js";
import { LANGUAGES } from "../catalogues.js";
import { designsPage } from "./designs.js";
import { frontPage } from "./front.js";
import { galleryPage } from "./gallery.js";
import { layOut, signpost } from "./layout.js";
import { lessonPages, lessonPassages, lessonPath, mythsPage } from "./lessons.js";
import { manualPages, prosePages } from "./prose.js";
import { passagesOf, searchPage } from "./search.js";
import { shelfPage } from "./shelf.js";
import { readCourse } from "./tracks.js";

export function preparePages() {
  const courses = LANGUAGES.map(readCourse);
  /** @type {Page[]} Those that the build computes, other than lessons. */
  const computed = [
    ...courses.flatMap((course) => [shelfPage(course), mythsPage(course)]),
    ...LANGUAGES.map(designsPage),
  ];
  /** @type {Record<string, Entry>} */
  const entries = Object.fromEntries(
    courses.flatMap(({ language, entries }) => entries.map((entry) => [lessonPath(language, entry), slim(entry)])),
  );
  const lessonFolder = `lessons-${createHash("sha256").update(JSON.stringify(entries)).digest("hex").slice(0, 10)}`;

  /** @param {import("./prose.js").ImageUrl} imageUrl */
  const articles = (imageUrl) => [
    ...computed,
    ...prosePages(imageUrl),
    ...LANGUAGES.flatMap((language) => manualPages(language, imageUrl)),
  ];

  /**
   * @param {string} site
   * @param {Assets} assets
   */
  async function write(site, assets) {
    const put = async (/** @type {string} */ path, /** @type {string} */ text) => {
      const file = join(site, path.replace(/\/$/, "/index.html"));
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, text);
    };
    const pages = [...articles((file, root) => root + file), ...courses.map(galleryPage)];
    for (const { language, entries } of courses) {
      const own = pages.filter(
        (page) => page.language === language && !/(\/lessons\/|\/myths\/|docs\/reference\.html)$/.test(page.path),
      );
      const passages = [...entries.flatMap((entry) => lessonPassages(language, entry)), ...own.flatMap(passagesOf)];
      const index = await writeAsset(site, `search-${language}.json`, JSON.stringify(passages));
      pages.push(searchPage(language, index), frontPage(language, `${language}/`));
    }
    for (const page of [...pages, ...courses.flatMap(lessonPages)]) {
      await put(page.path, layOut(page, assets));
      if (page.path.startsWith("en/lessons/")) await put(...signpost(page, assets));
    }
    for (const [path, entry] of Object.entries(entries)) {
      await put(`assets/${lessonFolder}/${path.split("/")[0]}/${entry.slug}.json`, JSON.stringify(entry));
    }
    await cp("docs/images", join(site, "docs/images"), { recursive: true, filter: (file) => !file.endsWith(".lab") });
  }

  /** What workshop.html has in place of the pages. */
  const inline = () => ({
    PAGES: Object.fromEntries(articles((file) => dataUrl(file)).map(({ path, html }) => [path, html])),
    LESSONS: entries,
  });
  return { lessons: { folder: lessonFolder, slugs: courses[0].entries.map(({ slug }) => slug) }, write, inline };
}

/**
 * @param {Entry} entry
 * @returns {Entry} without what only the build reads
 */
const slim = (entry) => ({ ...entry, lesson: { ...entry.lesson, scripts: [] } });
