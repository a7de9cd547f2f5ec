// A script as it is written between the element's tags.

/**
 * Blog editors turn line breaks into <br> or <p>, and spaces into &nbsp;.
 * @param {Node} node
 * @returns {string}
 */
function textOf(node) {
  if (node instanceof Text) return node.data.replaceAll("\u00a0", " ");
  const text = [...node.childNodes].map(textOf).join("");
  return /^(BR|P|DIV)$/.test(node.nodeName) ? `${text}\n` : text;
}

/**
 * @param {Element} element
 * @returns {string} its text, without the indentation of the HTML around it
 */
export function scriptInside(element) {
  const text = textOf(element).trim();
  return text && `${text.replace(/^[ \t]+/gm, "")}\n`;
}

/** An async module can run while the parser is still inside the element. */
export async function documentParsed() {
  if (document.readyState !== "loading") return;
  await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve, { once: true }));
}
