/**
 * Brings the panel that a step is about into view. Only the page does this: a figure must not scroll its host.
 * @param {import("./app.js").App} app
 */
export function followTheAction(app) {
  let shown = app.lab.step;
  app.addEventListener("change", () => {
    const isNeighbour = Math.abs(app.lab.step - shown) === 1;
    shown = app.lab.step;
    // Someone who is clicking in a panel, or typing below the panels, is already looking at the right place.
    const focus = document.activeElement;
    if (!isNeighbour || focus?.closest(".panel") || (focus?.closest(".side") && innerWidth < 900)) return;
    const behavior = matchMedia("(prefers-reduced-motion)").matches ? "instant" : "smooth";
    requestAnimationFrame(() =>
      app.host.querySelector("[data-acting]")?.scrollIntoView({ block: "nearest", behavior }),
    );
  });
}
