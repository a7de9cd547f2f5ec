// Starts the playground. Until its wasm has come, the page's own HTML stands in for it.
import init, { start } from "#wasm/playground.js";
import { loadWholeCatalogue } from "../catalogue.js";
import { download } from "../download.js";
import { guardButtons } from "../hands.js";
import { preferredLanguage } from "../language.js";
import { once } from "../once.js";
import { applySavedTheme } from "../theme.js";
import { FailureScreen } from "./failure.js";
import { WaitingPage } from "./waiting.js";
import { resumes, wantsPlayground } from "./wanted.js";

const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [1000, 30_000];

document.getElementById("front")?.remove();
// Back may lead to the front page, which has the same address.
if (!STANDALONE) addEventListener("popstate", () => wantsPlayground() || location.reload());
applySavedTheme();
guardButtons(document.body);
const visit = history.state?.visit;
const isNewcomer = !visit && ["", "#play"].includes(location.hash) && !resumes();
// A look ahead at the link's language saves downloading two catalogues.
const language = preferredLanguage(visit?.language ?? location.hash.split(".")[1]);
const [waiting, failure] = [new WaitingPage(language, isNewcomer), new FailureScreen()];
const startWasm = once(() => download(PLAYGROUND_WASM, (response) => init({ module_or_path: response })));

/** @returns {Promise<string>} the catalogue, once that and the wasm have come */
async function load() {
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    try {
      return (await Promise.all([loadWholeCatalogue(language), startWasm()]))[0];
    } catch {
      failure.showUnloaded();
      await new Promise((resolve) => {
        setTimeout(resolve, pause);
        addEventListener("online", resolve, { once: true });
      });
    }
  }
}

const catalogue = await load();
await waiting.handOver((step) => start(language, catalogue, STANDALONE, SITE_URL, step));
