/**
 * Opens the browser's dialog for choosing files.
 * @param {string} accept their endings
 * @param {(files: File[]) => unknown} take
 */
export function pickFiles(accept, take) {
  const input = Object.assign(document.createElement("input"), { type: "file", accept, multiple: accept !== ".json" });
  input.onchange = () => input.files?.length && take([...input.files]);
  input.click();
}

/**
 * @param {HTMLElement} area
 * @param {(files: File[]) => unknown} take gets what is dropped on it
 */
export function takeDrops(area, take) {
  area.addEventListener("dragover", (event) => event.preventDefault());
  area.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    event.stopPropagation();
    take([...event.dataTransfer.files]);
  });
}
