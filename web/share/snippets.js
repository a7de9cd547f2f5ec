// The HTML that an author pastes into a post.

/** @typedef {Record<string, string>} Attributes an empty value stands for a bare attribute */

/** @param {string} text */
const escapeText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/** @param {Attributes} attributes */
function spell(attributes) {
  const quoted = (/** @type {string} */ value) => value && `="${escapeText(value).replaceAll('"', "&quot;")}"`;
  return Object.entries(attributes)
    .map(([name, value]) => ` ${name}${quoted(value)}`)
    .join("");
}

/**
 * Markdown leaves HTML alone only if the tag has a line to itself and no line inside is blank.
 * @param {string} site
 * @param {string} script
 * @param {Attributes} attributes
 */
export function elementSnippet(site, script, attributes) {
  return [
    `<script${spell({ type: "module", src: new URL("offset-lab.js", site).href })}></script>`,
    `<offset-lab${spell(attributes)}>`,
    ...script
      .split("\n")
      .filter((line) => line.trim())
      .map(escapeText),
    "</offset-lab>",
  ].join("\n");
}

/**
 * @param {string} site
 * @param {Attributes} attributes
 */
export function frameAddress(site, attributes) {
  const url = new URL("embed.html", site);
  url.search = new URLSearchParams(attributes).toString();
  return url.href;
}

/**
 * @param {string} src
 * @param {string} title
 * @param {number} height
 */
export function frameSnippet(src, title, height) {
  return `<iframe${spell({ src, title, width: "100%", height: String(height), loading: "lazy", frameborder: "0" })}></iframe>`;
}
