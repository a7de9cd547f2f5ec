// The site's navigation. Paths are from its root.

/** @typedef {{ key: string, path: string }} Section */

/**
 * @param {string} language
 * @param {string} [name] of a page; without one, the manual's first
 */
export const manualPath = (language, name) =>
  `${language === "en" ? "" : `${language}/`}docs/${name ? `${name}.html` : ""}`;

/** @type {(language: string) => Section[]} In every page's header. */
export const sectionsOf = (language) => [
  { key: "site.lessons", path: `${language}/lessons/` },
  { key: "site.playground", path: "#play" },
  { key: "site.gallery", path: `${language}/gallery/` },
  { key: "site.manual", path: manualPath(language) },
  { key: "site.search", path: `${language}/search/` },
];

/** @type {(language: string) => Section[]} In the footer. */
export const furtherSectionsOf = (language) => [
  { key: "site.myths", path: `${language}/myths/` },
  { key: "site.designs", path: `${language}/designs/` },
  { key: "site.comparison", path: `${language}/kafka-or-mq/` },
  { key: "site.glossary", path: `${language}/glossary/` },
  { key: "site.reference", path: `${language}/reference/` },
  { key: "page.fidelity", path: manualPath(language, "fidelity") },
];
