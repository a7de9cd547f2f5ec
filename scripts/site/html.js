export const PAGE_SCRIPT = "web/page.js";
export const PAGE_STYLE = "style/main.css";

/**
 * @param {string} html
 * @param {string} text
 * @param {string} replacement
 * @returns {string}
 */
function replaceOnce(html, text, replacement) {
  const parts = html.split(text);
  if (parts.length !== 2) throw new Error(`index.html must contain ${text} once, not ${parts.length - 1} times`);
  return parts.join(replacement);
}

/**
 * Points the page at the built assets. The preload lets the wasm download beside the script, not after it.
 * @param {string} html
 * @param {{ wasm: string, script: string, style: string }} urls
 * @returns {string}
 */
export function linkAssets(html, { wasm, script, style }) {
  const preload = `<link rel="preload" href="${wasm}" as="fetch" type="application/wasm" crossorigin>`;
  const styled = replaceOnce(html, `href="${PAGE_STYLE}"`, `href="${style}"`);
  const scripted = replaceOnce(styled, `src="${PAGE_SCRIPT}"`, `src="${script}"`);
  return replaceOnce(scripted, "</head>", `${preload}</head>`);
}
