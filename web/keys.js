/**
 * Steps and undoes from anywhere on the page, unless the key means something where the focus is.
 * @param {import("./app.js").App} app
 */
export function listenForKeys(app) {
  document.addEventListener("keydown", (event) => {
    const { lab } = app;
    const busy = event.target instanceof Element && event.target.closest("input, textarea, dialog, .drawing");
    if (busy || event.defaultPrevented || event.altKey) return;
    if (event.ctrlKey || event.metaKey) {
      if (event.code !== "KeyZ") return;
      if (event.shiftKey) lab.redo();
      else lab.undo();
    } else if (event.key === "ArrowRight") lab.next();
    else if (event.key === "ArrowLeft") lab.back();
    else return;
    event.preventDefault();
  });
}
