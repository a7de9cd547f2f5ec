// On paper every part of a lesson has its figure, and nothing is folded.

/**
 * @param {HTMLElement} root the lesson
 * @param {import("./lesson.js").Figure[]} figures
 * @param {import("./screen.js").Screen} screen
 * @param {AbortSignal} signal
 */
export function prepareForPrint(root, figures, screen, signal) {
  /** @type {(() => void)[]} */
  const undoings = [];
  function unfold() {
    if (undoings.length > 0) return;
    for (const details of root.querySelectorAll(".goal > details:not([open])")) {
      details.toggleAttribute("open");
      undoings.push(() => details.toggleAttribute("open", false));
    }
    // A lesson that was built in the browser has no stills.
    for (const stop of root.querySelectorAll(".stop:not(:has(> .still))")) {
      const stage = screen.makeStage?.("figure", () => {});
      if (!stage) return;
      stage.element.classList.add("printed");
      stop.append(stage.element);
      stage.show(figures[Number(stop.getAttribute("data-stop"))], false);
      undoings.push(() => {
        stage.element.remove();
        stage.close();
      });
    }
    // A figure measures its room as it is drawn, which is before the print styles apply.
    root.classList.add("printing");
    undoings.push(() => root.classList.remove("printing"));
  }
  function fold() {
    for (const undo of undoings.splice(0)) undo();
  }
  addEventListener("beforeprint", unfold, { signal });
  addEventListener("afterprint", fold, { signal });
}
