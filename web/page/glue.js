// What only the playground's wasm imports. The Rust file that uses each one declares it.
import workerScript from "worker:../worker/main.js";
import { LANGUAGES, loadWholeCatalogue } from "../catalogue.js";
import { loadProgress, mergeProgress, parseProgress, spellProgress } from "../lesson/progress.js";
import { keepForOffline } from "../offline.js";
import { saveFile } from "../save-file.js";
import { sectionsOf } from "../site/sections.js";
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

/** @param {string} language */
export const availableSections = (language) =>
  sectionsOf(language).filter(({ path }) => !STANDALONE || !/(gallery|search)\/$/.test(path));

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

/** @type {(name: string, content: string | Uint8Array<ArrayBuffer>, type: string) => void} */
export const saveContent = (name, content, type) => saveFile(name, new Blob([content], { type }));

/**
 * At twice the size, for sharp screens.
 * @param {string} svg
 */
async function paint(svg) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const { naturalWidth: width, naturalHeight: height } = image;
  const scale = Math.min(2, LONGEST_SIDE / Math.max(width, height), Math.sqrt(LARGEST_AREA / (width * height)));
  const canvas = new OffscreenCanvas(width * scale, height * scale);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return context;
}

/** @type {(name: string, svg: string) => Promise<void>} */
export const savePng = async (name, svg) => saveFile(name, await (await paint(svg)).canvas.convertToBlob());

/** @param {string} svg */
export async function pixelsOf(svg) {
  const context = await paint(svg);
  return context.getImageData(0, 0, context.canvas.width, context.canvas.height);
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
