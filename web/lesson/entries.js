// The site's own lessons, as data.
import { download } from "../download.js";

/**
 * @param {string} slug one of `SITE_LESSONS.slugs`
 * @param {string} language
 * @returns {Promise<import("./lesson.js").Entry>}
 */
export async function loadEntry(slug, language) {
  if (STANDALONE) return LESSONS[`${language}/lessons/${slug}/`];
  return download(`${SITE_LESSONS.folder}/${language}/${slug}.json`, (response) => response.json());
}
