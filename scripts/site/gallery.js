// The gallery's scripts. Under each direction that has words, a line such as `# ko: TEXT` has their translation.
import { readFileSync } from "node:fs";

/** @type {{ name: string, title: Record<string, string>, figures: { name: string, lesson: string }[] }[]} */
export const SECTIONS = JSON.parse(readFileSync("gallery/sections.json", "utf8"));

/**
 * @param {string} file
 * @param {string} language
 * @returns {string} the script in that language alone
 */
export function readFigure(file, language) {
  const worded = /^(# figure: (?!(?:first |second )?(?:code|instead) )[^=\n]*= )(.*)\n((?:# [a-z]{2}: .*\n)*)/gm;
  return readFileSync(file, "utf8").replace(worded, (_, head, english, others) => {
    const text = language === "en" ? english : others.match(new RegExp(`^# ${language}: (.*)`, "m"))?.[1];
    if (!text) throw new Error(`${file}: "${english}" has no line "# ${language}: …" under it`);
    return `${head}${text}\n`;
  });
}
