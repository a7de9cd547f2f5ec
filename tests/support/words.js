// The catalogues, so that a test can name a thing in English and find it on a page in any language.
import { readdirSync, readFileSync } from "node:fs";

function readCatalogue(language) {
  const text = readdirSync(`locales/${language}`).map((file) => readFileSync(`locales/${language}/${file}`, "utf8"));
  return new Map([...text.join("\n").matchAll(/^([\w.-]+) = (.*)$/gm)].map(([, key, words]) => [key, words]));
}

const ENGLISH = readCatalogue("en");
const CATALOGUES = readdirSync("locales").map(readCatalogue);

const literal = (text) => text.replace(/[$()*+./?[\\\]^{|}]/g, "\\$&");

/** The English words under a key that takes no values. */
export function say(key) {
  if (!ENGLISH.has(key)) throw new Error(`the catalogue has no ${key}`);
  return ENGLISH.get(key);
}

/** Matches the whole of any of these English names, or of what the catalogues have for them. */
export function inAnyLanguage(...names) {
  const keys = [...ENGLISH.keys()].filter((key) => names.includes(ENGLISH.get(key)));
  const translations = CATALOGUES.flatMap((catalogue) => keys.flatMap((key) => catalogue.get(key) ?? []));
  return new RegExp(`^(${[...new Set([...names, ...translations])].map(literal).join("|")})$`);
}
