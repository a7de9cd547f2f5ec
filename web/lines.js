/**
 * @param {string} catalogue
 * @param {string[]} keys
 * @returns {string} the lines of these keys, with their `.one`, `.why` and `.hint`
 */
export function linesOf(catalogue, keys) {
  const stem = (/** @type {string} */ line) => line.split(/[ (]/, 1)[0].replace(/\.(one|why|hint)$/, "");
  return catalogue
    .split("\n")
    .filter((line) => keys.includes(stem(line)))
    .join("\n");
}
