// The QR code that leads the room to a page, at an address that the room can reach.
/** @import { Say } from "../lesson/lesson.js" */
import { loadReader } from "../lesson/files.js";
import { find, h, show, toDom } from "../lesson/tree.js";
import { manualPath } from "../site/sections.js";
import { read, write } from "../storage.js";

const KEY = "room-address";
/** A longer address is not typed by anyone. */
const LONGEST_SHOWN = 120;

/** Whether only this computer can reach this page. */
export const isLocal = () =>
  location.protocol === "file:" || /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/.test(location.hostname);

/**
 * @param {string} address on this computer
 * @param {string} typed where the room reaches the same server, this file's folder or the page itself
 * @returns {string | undefined} nothing if `typed` is no web address
 */
function forRoom(address, typed) {
  const whole = typed.includes("://") ? typed : `http://${typed}`;
  if (!URL.canParse(whole) || !/^https?:\/\/\S+$/i.test(whole)) return undefined;
  const [own, room] = [new URL(address), new URL(whole)];
  if (own.protocol === "file:" && !room.pathname.endsWith(".html")) {
    room.pathname = room.pathname.replace(/\/?$/, own.pathname.slice(own.pathname.lastIndexOf("/")));
  } else if (room.pathname === "/") room.pathname = own.pathname;
  if (!typed.includes("://")) room.port ||= own.port;
  room.hash = own.hash;
  return room.href;
}

/**
 * @param {[viewBox: string, path: string] | string[]} code
 * @param {string} label
 */
function drawCode([viewBox, outline], label) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries({ viewBox, class: "qr", role: "img", "aria-label": label })) {
    svg.setAttribute(name, value);
  }
  svg.appendChild(path).setAttribute("d", outline);
  return svg;
}

/**
 * @param {HTMLElement} host
 * @param {string | undefined} address
 * @param {{ say: Say, language: string, root: string }} setting
 */
export async function showCode(host, address, { say, language, root }) {
  if (!address) return show(host, h("p", {}, say("course.address.none")));
  const field = h("input", {
    type: "text",
    inputmode: "url",
    placeholder: "192.168.0.12:8080",
    value: read(KEY) ?? "",
  });
  const guide = h("a", { href: root + manualPath(language, "workshops"), target: "_blank" }, say("course.address.how"));
  const local = isLocal() ? [h("label", {}, say("course.address"), field), h("p", { role: "status" }), guide] : [];
  const words = h("div", {}, h("p", { class: "tag" }, say("course.scan")), h("p", { class: "address" }), ...local);
  const view = show(host, h("div", { class: "room" }, h("div", { class: "picture" }), words));
  const reader = await loadReader(language, say).catch((error) => void find(view, ".picture").append(error.message));
  const input = view.querySelector("input");

  function draw() {
    const typed = input?.value.trim();
    const link = typed ? forRoom(`${address}`, typed) : address;
    const hint = typed ? (link ? "course.address.set" : "course.address.wrong") : "course.address.local";
    view.querySelector("[role=status]")?.replaceChildren(say(hint));
    find(view, ".address").textContent = link && link.length > LONGEST_SHOWN ? `${link.slice(0, 60)}…` : (link ?? "");
    if (!reader) return;
    const code = link && reader.qr(link);
    const refusal = toDom(h("p", {}, link ? say("share.qr-too-long") : ""));
    find(view, ".picture").replaceChildren(code ? drawCode(code, say("share.qr")) : refusal);
  }
  input?.addEventListener("input", () => {
    write(KEY, input.value.trim());
    draw();
  });
  draw();
}
