// Inline in the head of index.html, so that neither the front page nor the playground waits for the other's files.
import { preferredLanguage } from "../language.js";
import { wantsPlayground } from "./wanted.js";

if (wantsPlayground()) {
  document.getElementById("front-style")?.remove();
  // Only what the parser inserts keeps its order: the style before any painting, the script after the body.
  document.write(`${document.getElementById("playground-files")?.innerHTML}`);
} else if (preferredLanguage() !== document.documentElement.lang) {
  location.replace(`${preferredLanguage()}/`);
}
