/**
 * @param {string} language
 * @returns {{ key: string, path: string }[]} the site's navigation, with paths from its root
 */
export function sectionsOf(language) {
  return [
    { key: "site.lessons", path: `${language}/lessons/` },
    { key: "site.playground", path: "" },
    { key: "site.gallery", path: `${language}/gallery/` },
    { key: "site.myths", path: `${language}/myths/` },
    { key: "site.designs", path: `${language}/designs/` },
    { key: "site.comparison", path: `${language}/kafka-or-mq/` },
    { key: "site.glossary", path: `${language}/glossary/` },
    { key: "site.reference", path: `${language}/reference/` },
    { key: "site.manual", path: "docs/" },
  ];
}
