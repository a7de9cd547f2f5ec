// Presenter mode: full screen, the lab as large as fits, and the keys that clickers send.
/** @import { App } from "../app.js" */
import { addressField, currentLink } from "./address.js";
import { button, make, openDialog } from "./dom.js";
import { qrCode } from "./qr.js";

/** The smallest stage, in the lab's own pixels, that still has the wide layout. */
const [WIDTH, HEIGHT] = [900, 480];
const SHRINK = 0.95;

/** @param {App} app */
export function open(app) {
  const root = document.documentElement;
  if (root.classList.contains("presenting")) return;
  const ending = new AbortController();
  const { signal } = ending;
  const opener = document.activeElement;
  let acting = false;

  function leave() {
    ending.abort();
    bar.remove();
    root.classList.remove("presenting", "blanked");
    app.lab.setControls("full");
    if (document.fullscreenElement) document.exitFullscreen();
    if (opener instanceof HTMLElement) opener.focus();
  }

  function toggleButtons() {
    acting = !acting;
    app.lab.setControls(acting ? "full" : "player");
    refit();
  }

  /** @type {[string[], () => unknown][]} Letters go by their place, so that they work under any input method. */
  const keys = [
    [["PageDown", "ArrowRight", "ArrowDown", "Space"], () => app.lab.next()],
    [["PageUp", "ArrowLeft", "ArrowUp"], () => app.lab.back()],
    [["Home"], () => app.lab.go(0)],
    [["End"], () => app.lab.go(app.lab.steps)],
    [["F5"], () => (app.lab.playing ? app.lab.pause() : app.lab.play())],
    [["KeyB", "Period"], () => root.classList.toggle("blanked")],
    [["KeyC"], toggleButtons],
    [["KeyQ"], () => toggleCode(app)],
    [["Escape"], leave],
  ];

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const code = /^[a-z]$/i.test(event.key) ? `Key${event.key.toUpperCase()}` : event.code;
    const act = keys.find(([names]) => names.includes(code) || names.includes(event.key))?.[1];
    if (!act || event.ctrlKey || event.metaKey || event.altKey || belongsToFocus(event, code)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!root.classList.contains("blanked")) act();
    else root.classList.remove("blanked");
  }

  const bar = make(
    "aside",
    { className: "presenter-bar", tabIndex: -1 },
    make("span", {}, app.say("present.keys")),
    button(app.say("present.buttons"), toggleButtons, "quiet"),
    button(app.say("present.qr"), () => toggleCode(app), "quiet"),
    button(app.say("present.leave"), leave, "quiet"),
  );
  bar.ariaLabel = app.say("page.present");
  app.host.before(bar);
  root.classList.add("presenting");
  app.lab.setControls("player");
  bar.focus();
  const refit = keepFitted(app, signal);
  document.addEventListener("keydown", onKey, { signal, capture: true });
  document.addEventListener("click", () => root.classList.remove("blanked"), { signal });
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || leave(), { signal });
  // Where full screen is refused or missing, as on an iPhone, the window will do.
  root.requestFullscreen?.().catch(() => {});
}

/**
 * @param {KeyboardEvent} event
 * @param {string} code
 */
function belongsToFocus({ target }, code) {
  if (!(target instanceof Element)) return false;
  if (target.closest("input:not([type=range]), textarea, .lab dialog")) return true;
  return (code === "Space" && target.matches("button")) || (code === "Escape" && target.closest("dialog") !== null);
}

/**
 * Between refits the lab only shrinks, so that it does not pump as the steps go by.
 * @param {App} app
 * @param {AbortSignal} signal
 * @returns {() => void} starts again from the largest size
 */
function keepFitted(app, signal) {
  const { style } = app.host;
  let frame = 0;
  let zoom = 1;
  /** @param {number} wanted */
  function zoomTo(wanted) {
    zoom = Math.max(1, wanted);
    style.setProperty("--zoom", String(zoom));
    check();
  }
  function shrink() {
    const stage = app.host.querySelector(".stage");
    if (!stage || stage.scrollHeight <= stage.clientHeight + 1 || zoom === 1) return;
    // Only part of the way at a time, since a smaller lab also fits more cards in a row.
    zoomTo(zoom * Math.min(SHRINK, Math.cbrt(stage.clientHeight / stage.scrollHeight)));
  }
  function check() {
    cancelAnimationFrame(frame);
    // The lab learns of its new width in one frame and is redrawn by the next.
    frame = requestAnimationFrame(() => {
      frame = requestAnimationFrame(shrink);
    });
  }
  const refit = () => zoomTo(Math.min(innerWidth / WIDTH, innerHeight / HEIGHT));
  app.addEventListener("change", check, { signal });
  addEventListener("resize", refit, { signal });
  signal.addEventListener("abort", () => cancelAnimationFrame(frame));
  refit();
  return refit;
}

/** @param {App} app */
function toggleCode(app) {
  const shown = document.querySelector("dialog.scan");
  if (shown instanceof HTMLDialogElement) return shown.close();
  const code = make("div", { className: "code" });
  async function draw() {
    try {
      code.replaceChildren(qrCode(app, await currentLink(app)));
    } catch (error) {
      code.replaceChildren(/** @type {Error} */ (error).message);
    }
  }
  draw();
  app.addEventListener("change", draw);
  const dialog = openDialog(app, "scan", code, ...addressField(app, draw));
  dialog.addEventListener("close", () => app.removeEventListener("change", draw));
}
