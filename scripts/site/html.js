import { readFile } from "node:fs/promises";

export const PAGE_SCRIPT = "web/page/main.js";
export const PAGE_STYLE = "style/main.css";

/**
 * @param {string} html
 * @param {string} text
 * @param {string} replacement
 * @returns {string}
 */
export function replaceOnce(html, text, replacement) {
  const parts = html.split(text);
  if (parts.length !== 2) throw new Error(`the text must contain ${text} once, not ${parts.length - 1} times`);
  return parts.join(replacement);
}

/**
 * Puts the front page before the playground, whose files are fetched only if `chooser` asks for them.
 * The wasm is left for the playground's script to fetch, so that it does not hold up the stills.
 * @param {string} html
 * @param {{ scripts: string[], style: string }} urls of the playground
 * @param {{ head: string, body: string, chooser: string }} front
 * @returns {string}
 */
export function withFrontPage(html, { scripts: [script, ...imports], style }, { head, body, chooser }) {
  const files = [
    `<link rel="stylesheet" href="${style}">`,
    `<script type="module" src="${script}"></script>`,
    ...imports.map((url) => `<link rel="modulepreload" href="${url}">`),
  ];
  const choice = `<template id="playground-files">${files.join("")}</template><script>${chooser}</script>`;
  const styled = replaceOnce(html, `<link rel="stylesheet" href="${PAGE_STYLE}">`, head);
  const scripted = replaceOnce(styled, `<script type="module" src="${PAGE_SCRIPT}"></script>`, choice);
  return replaceOnce(scripted, "<body>", `<body><div id="front">${body}</div>`);
}

/**
 * @param {string} html
 * @param {{ script: string, style: string }} texts
 * @returns {string} the page with its script and style inside it
 */
export function inlineAssets(html, { script, style }) {
  // esbuild escapes closing tags, but a comment's opening would also change where the script ends.
  if (script.includes("<!--")) throw new Error("an inline script cannot contain <!--");
  const styled = replaceOnce(html, `<link rel="stylesheet" href="${PAGE_STYLE}">`, `<style>${style}</style>`);
  return replaceOnce(styled, ` src="${PAGE_SCRIPT}">`, `>${script}`);
}

/**
 * @param {string} path
 * @param {Record<string, string>} values HTML for each word in capitals that the template has
 */
export async function fillTemplate(path, values) {
  return (await readFile(path, "utf8")).replace(/\b[A-Z]+\b/g, (word) => values[word] ?? word);
}
