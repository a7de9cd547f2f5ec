// The playground: one lab, with the menus, the theme, links and saved work around it.
/** @import { Visits } from "./visits.js" */
import { App } from "./app.js";
import { loadCatalogue, startWasm } from "./core.js";
import { acceptDrops } from "./drop.js";
import { followTheAction } from "./follow.js";
import { listenForKeys } from "./keys.js";
import { preferredLanguage, wireLanguageButton } from "./language.js";
import { loadWork, saveWork } from "./saved-work.js";
import { fillScenesMenu, openScene } from "./scenes.js";
import { applySavedTheme, wireThemeButton } from "./theme.js";

/** Each is downloaded at the first click on the button with that id. */
const ON_DEMAND = {
  share: () => import("./share/share.js"),
  embed: () => import("./share/embed.js"),
  present: () => import("./share/presenter.js"),
};

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const downloadVisits = () => import("./visits.js");

applySavedTheme();
const visited = history.state?.visit;
const isVisit = visited || location.hash;
// A look ahead at the link's language saves downloading two catalogues.
const language = preferredLanguage(visited?.language ?? location.hash.split(".")[1]);
const links =
  isVisit &&
  downloadVisits()
    .then((module) => module.startLinks())
    .catch(() => {});
const [catalogue] = await Promise.all([loadCatalogue(language), startWasm(), links]).catch((error) => {
  byId("failure").hidden = false;
  throw error;
});

const app = new App(language, catalogue);
if (!loadWork(app.lab)) openScene(app.lab, "tour");
app.addEventListener("change", () => app.visiting || saveWork(app.lab));

/** @type {Visits | undefined} */
let visits;
const sayUnloaded = () => app.lab.notify(app.say("page.unloaded"));

/** @param {(visits: Visits) => unknown} task */
function withVisits(task) {
  downloadVisits().then((module) => {
    visits ??= new module.Visits(app);
    task(visits);
  }, sayUnloaded);
}

const followHistory = () => withVisits((visits) => visits.followHistory());
if (isVisit) followHistory();
addEventListener("popstate", followHistory);
acceptDrops(withVisits);
wireLanguageButton(app, byId("language"));
wireThemeButton(app, byId("theme"));
app.inEachLanguage(() => fillScenesMenu(app, byId("scenes")));
listenForKeys(app);
followTheAction(app);

for (const [id, download] of Object.entries(ON_DEMAND)) {
  byId(id).addEventListener("click", () => download().then(({ open }) => open(app, withVisits), sayUnloaded));
}

if (STANDALONE) {
  const { followManualLink } = await import("./share/manual.js");
  document.addEventListener("click", (event) => followManualLink(app, event));
} else {
  // Without a service worker, as over plain HTTP, the site merely needs the network.
  navigator.serviceWorker?.register("service-worker.js").catch(() => {});
}
