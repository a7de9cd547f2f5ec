// What only the playground's wasm imports. The Rust file that uses each one declares it.
import workerScript from "worker:../worker/main.js";
import { LANGUAGES, loadWholeCatalogue } from "../catalogue.js";
import { loadProgress, mergeProgress, parseProgress, spellProgress } from "../lesson/progress.js";
import { keepForOffline } from "../offline.js";
import { saveFile } from "../save-file.js";
import { compileWorker } from "../worker/wasm.js";

export { preferredLanguage } from "../language.js";
export { currentTheme, takeNextTheme } from "../theme.js";
export { loadWholeCatalogue };

/** Browsers refuse a canvas with a longer side, or on phones a larger area. */
const [LONGEST_SIDE, LARGEST_AREA] = [16_000, 16_000_000];

/** From a blob, even a page without a server can start a worker. */
const workerUrl = URL.createObjectURL(new Blob([workerScript], { type: "text/javascript" }));

/** @param {string} language */
export async function startWorker(language) {
  const setUp = await Promise.all([compileWorker(), loadWholeCatalogue(language)]);
  const worker = new Worker(workerUrl);
  worker.addEventListener("error", (event) => event.preventDefault());
  worker.postMessage(setUp);
  return worker;
}

/** @param {string} language */
export const languageAfter = (language) => LANGUAGES[(LANGUAGES.indexOf(language) + 1) % LANGUAGES.length];

/** @param {string} language */
export const nameOfLanguage = (language) =>
  new Intl.DisplayNames(language, { type: "language" }).of(language) ?? language;

/** @param {string} language */
export function noteLanguage(language) {
  document.documentElement.lang = language;
  if (!STANDALONE) keepForOffline("");
}

export const exportProgress = () => spellProgress(loadProgress());

/** @param {string} text */
export function importProgress(text) {
  const progress = parseProgress(text);
  return progress !== undefined && mergeProgress(progress);
}

/** @param {boolean} isOn */
export function setFullScreen(isOn) {
  if (isOn) document.documentElement.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
}

/** @type {(name: string, text: string, type: string) => void} */
export const saveText = (name, text, type) => saveFile(name, new Blob([text], { type }));

/**
 * At twice the size, for sharp screens.
 * @param {string} name
 * @param {string} svg
 */
export async function savePng(name, svg) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const { naturalWidth: width, naturalHeight: height } = image;
  const scale = Math.min(2, LONGEST_SIDE / Math.max(width, height), Math.sqrt(LARGEST_AREA / (width * height)));
  const canvas = new OffscreenCanvas(width * scale, height * scale);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  saveFile(name, await canvas.convertToBlob());
}

/**
 * @param {HTMLElement} holder
 * @param {string} script
 * @param {[string, string][]} attributes
 */
export async function previewFigure(holder, script, attributes) {
  const figure = Object.assign(document.createElement("offset-lab"), { textContent: script });
  for (const [name, value] of attributes) figure.setAttribute(name, value);
  holder.replaceChildren(figure);
  await import("../element/loader.js");
  const measured = new Promise((resolve) => figure.shadowRoot?.addEventListener("measured", resolve));
  // On a phone the preview may be too far down to load by itself.
  await Promise.all([measured, figure.ask("error")]);
  return Math.ceil((figure.offsetHeight + 1) / 10) * 10;
}

/**
 * @param {HTMLElement} host
 * @param {string} language
 * @param {string | File[]} subject
 * @param {(link: string) => void} onLink
 */
export async function openHandbook(host, language, subject, onLink) {
  const { Handbook } = await import("../site/handbook.js");
  if (!host.isConnected) return;
  const handbook = new Handbook(host, language, onLink);
  await (typeof subject === "string" ? handbook.go(subject) : handbook.openDropped(subject));
}
