// Edits to the text of a course file that leave the rest of it as its author wrote it.

/** @typedef {[line: number, href: string][]} Links as the outline of a course has them. Lines count from 1 */

/** A link, with its address in angle brackets or bare. */
const LINK = /\[[^\]]*\]\((?:<(.*?)>|(.*?))\)/;

/** @param {string} text */
const escaped = (text) => text.replace(/[\\`*_[\]<>#&|~]/g, "\\$&");

/** @type {(text: string, title: string) => string} */
export function withTitle(text, title) {
  const heading = /^#(\s.*)?$/m;
  if (heading.test(text)) return text.replace(heading, () => `# ${escaped(title)}`);
  return text.replace(/^(---\n.*?\n---\n)?/s, (front) => `${front}# ${escaped(title)}\n\n`);
}

/** @type {(text: string, language: string) => string} An empty language leaves it to each reader. */
export function withLanguage(text, language) {
  const [front = "", keys = ""] = text.match(/^---\n(.*?\n)---\n/s) ?? [];
  const entries = keys.replace(/^lang:.*\n/m, "") + (language && `lang: ${language}\n`);
  return (entries && `---\n${entries}---\n`) + text.slice(front.length);
}

/** @type {(text: string, href: string) => string} With no text of its own, the link shows the lesson's title. */
export function withItem(text, href) {
  const above = text.trimEnd();
  const address = /^[\w./#=-]+$/.test(href) ? href : `<${href.replace(/[%#<>\\]/g, encodeURIComponent)}>`;
  return `${above}${/(^|\n)- .*$/.test(above) ? "\n" : "\n\n"}- [](${address})\n`;
}

/**
 * @param {string[]} lines
 * @param {number} line
 * @returns {[start: number, end: number]} of that line with the indented ones that continue it
 */
function extentOf(lines, line) {
  const indent = (/** @type {string} */ text) => text.search(/\S/);
  const end = lines.findIndex((text, index) => index >= line && indent(text) <= indent(lines[line - 1]));
  return [line - 1, end < 0 ? lines.length : end];
}

/** @type {(text: string, links: Links, link: Links[number]) => string} A line that has other links stays. */
export function without(text, links, [line, href]) {
  const lines = text.split("\n");
  const [start, end] = extentOf(lines, line);
  const isAlone = links.filter(([other]) => other > start && other <= end).length === 1;
  if (isAlone) lines.splice(start, end - start);
  else {
    const all = new RegExp(LINK, "g");
    lines[start] = lines[start].replace(all, (link, bracketed, bare) => ((bracketed ?? bare) === href ? "" : link));
  }
  return lines.join("\n");
}

/** @type {(text: string, upper: number, lower: number) => string} Of two lines. */
export function swapped(text, upper, lower) {
  const lines = text.split("\n");
  const [one, other] = [upper, lower].map((line) => lines[line - 1].match(/^ *(?=[-*+] |\d+[.)] )/)?.[0]);
  // Only list items of one depth can change places. In a table or a sentence, the links do.
  if (one === undefined || one !== other) {
    const links = [lower, upper].map((line) => lines[line - 1].match(LINK)?.[0]);
    if (!links.every(Boolean)) return text;
    for (const [index, line] of [upper, lower].entries()) {
      lines[line - 1] = lines[line - 1].replace(LINK, () => `${links[index]}`);
    }
    return lines.join("\n");
  }
  const [[first, firstEnd], [second, secondEnd]] = [extentOf(lines, upper), extentOf(lines, lower)];
  const between = Math.min(firstEnd, second);
  const order = [
    [0, first],
    [second, secondEnd],
    [between, second],
    [first, between],
    [secondEnd, lines.length],
  ];
  return order.flatMap(([start, end]) => lines.slice(start, end)).join("\n");
}
