/** @import { App } from "../app.js" */
import { encode } from "uqr";
import { make } from "./dom.js";

/** What the largest QR code holds. */
const CAPACITY = 2953;

/**
 * @param {App} app
 * @param {string} link
 * @returns {HTMLElement} black on white in any theme, one pixel a module, for CSS to enlarge
 */
export function qrCode(app, link) {
  if (link.length > CAPACITY) return make("p", { className: "about" }, app.say("share.qr-too-long"));
  const { data, size } = encode(link, { ecc: "L", border: 4 });
  const canvas = make("canvas", { className: "qr", width: size, height: size, role: "img" });
  canvas.ariaLabel = app.say("share.qr");
  const pixels = data.flat().flatMap((dark) => (dark ? [0, 0, 0, 255] : [255, 255, 255, 255]));
  canvas.getContext("2d")?.putImageData(new ImageData(Uint8ClampedArray.from(pixels), size), 0, 0);
  return canvas;
}
