// Trunk's post_build hook: puts the bundles and the pages around the three wasm files that Trunk has made.
import { copyFile, cp, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { readAgendas } from "./agendas.js";
import { dataUrl, describeRelease, writeAsset } from "./assets.js";
import { bundleScript, bundleStyle, writeModule } from "./bundle.js";
import { LANGUAGES, splitCatalogue } from "./catalogues.js";
import { fillTemplate, inlineAssets, PAGE_SCRIPT, PAGE_STYLE, replaceOnce, withFrontPage } from "./html.js";
import { thirdPartyLicences } from "./licences.js";
import { frontOfIndex } from "./pages/front.js";
import { preparePages } from "./pages/index.js";
import { publicAddress } from "./pages/layout.js";
import { playgroundBody } from "./playground.js";

/** package.json names this folder `#wasm`. */
const BINDGEN = "target/bindgen";

/** `offsetlab course` and the builder put a course here. */
const SLOT = '<script type="application/json" id="course">null</script>';

const site = process.env.TRUNK_STAGING_DIR ?? "";
if (!site) throw new Error("this is a Trunk hook; run `make site`");

// The site ships wasm-bindgen's JavaScript bundled, and each wasm under a name that changes with it.
await rm(BINDGEN, { recursive: true, force: true });
await mkdir(BINDGEN, { recursive: true });
for (const name of (await readdir(site)).filter((name) => name !== "index.html")) {
  await cp(join(site, name), join(BINDGEN, name), { recursive: true });
  await rm(join(site, name), { recursive: true });
}

const pages = preparePages();

/** @param {(name: string, content: Buffer | string) => Promise<string>} urlOf */
async function locateFiles(urlOf) {
  const wasm = async (/** @type {string} */ name) =>
    urlOf(`${name}.wasm`, await readFile(join(BINDGEN, `${name}_bg.wasm`)));
  /** @type {typeof CATALOGUES} */
  const catalogues = {};
  for (const code of LANGUAGES) {
    const { lab, worker } = splitCatalogue(code);
    catalogues[code] = { lab: await urlOf(`${code}.txt`, lab), worker: await urlOf(`worker-${code}.txt`, worker) };
  }
  return {
    PLAYGROUND_WASM: await wasm("playground"),
    FIGURE_WASM: await wasm("figure"),
    WORKER_WASM: await wasm("worker"),
    CATALOGUES: catalogues,
    SITE_LESSONS: pages.lessons,
  };
}

const files = await locateFiles(async (name, content) => `./${basename(await writeAsset(site, name, content))}`);
const page = replaceOnce(await readFile(join(site, "index.html"), "utf8"), "<body>", `<body>${playgroundBody()}`);
const pageStyle = await bundleStyle(PAGE_STYLE);

/** @type {import("./pages/layout.js").Assets} Of the static pages. */
const assets = {
  scripts: await writeModule(site, "web/site/page.js", { constants: files }),
  style: await writeAsset(site, "site.css", await bundleStyle("style/site.css")),
  unscripted: await writeAsset(site, "unscripted.css", await bundleStyle("style/site/unscripted.css")),
  redirect: await writeAsset(site, "redirect.js", await bundleScript("web/site/redirect.js", { constants: files })),
  icon: page.match(/href="(data:image.*?)"/)?.[1] ?? "",
  front: {
    style: await bundleStyle("style/front.css"),
    script: await bundleScript("web/site/front.js", { constants: files, format: "iife" }),
  },
};

async function writePage() {
  // The Embed dialog previews with the very file that a post would load.
  const external = { "../element/loader.js": "../offset-lab.js" };
  const scripts = await writeModule(site, PAGE_SCRIPT, { constants: files, external });
  const style = await writeAsset(site, "main.css", pageStyle);
  const chooser = await bundleScript("web/page/choose.js", { constants: files, format: "iife" });
  await writeFile(
    join(site, "index.html"),
    withFrontPage(page, { scripts, style }, { ...frontOfIndex(assets), chooser }),
  );
}

async function writeElement() {
  const [figure] = await writeModule(site, "web/element/figure.js", { constants: files });
  const loader = await bundleScript("web/element/loader.js", { external: { "./figure.js": `./${figure}` } });
  await writeFile(join(site, "offset-lab.js"), loader);
  await copyFile("web/element/forward.js", join(site, "assets/figure-URGDDICZ.js"));
  await copyFile("web/element/offset-lab.d.ts", join(site, "offset-lab.d.ts"));
}

async function writeFrame() {
  const code = await bundleScript("web/element/frame.js", { external: { "./loader.js": "../offset-lab.js" } });
  const SCRIPT = await writeAsset(site, "frame.js", code);
  const STYLE = await writeAsset(site, "frame.css", await bundleStyle("style/frame.css"));
  await writeFile(join(site, "embed.html"), await fillTemplate("web/element/embed.html", { SCRIPT, STYLE }));
}

/** @param {typeof AGENDAS} agendas */
async function writeCoursePage(agendas) {
  const [SCRIPT] = await writeModule(site, "web/course/main.js", { constants: { ...files, AGENDAS: agendas } });
  const FORWARD = await writeAsset(site, "forward.js", await bundleScript("web/course/forward.js", { format: "iife" }));
  const PREVIEW = publicAddress("", "docs/images/preview-en.png");
  const html = await fillTemplate("web/course/course.html", { SLOT, PREVIEW, ICON: assets.icon, FORWARD, SCRIPT });
  await writeFile(join(site, "course.html"), html);
}

async function writeServiceWorker() {
  const constants = { RELEASE: await describeRelease(site) };
  await writeFile(join(site, "service-worker.js"), await bundleScript("web/offline/worker.js", { constants }));
}

/** @param {typeof AGENDAS} agendas */
async function writeWorkshop(agendas) {
  const constants = {
    ...(await locateFiles(async (name, content) => dataUrl(name, content))),
    ...pages.inline(),
    AGENDAS: agendas,
    STANDALONE: true,
    SITE_URL: process.env.SITE_URL ?? "",
  };
  const script = await bundleScript("web/page/workshop.js", { constants });
  const html = replaceOnce(page, "</head>", `${SLOT}</head>`);
  await writeFile(join(site, "workshop.html"), inlineAssets(html, { script, style: pageStyle }));
}

await Promise.all([writePage(), writeElement(), writeFrame(), pages.write(site, assets)]);
const agendas = readAgendas(site);
await writeCoursePage(agendas);
// The worker keeps what has been written so far. The workshop file would only double that.
await writeServiceWorker();
await writeWorkshop(agendas);
await writeFile(join(site, "third-party-licences.txt"), thirdPartyLicences());
