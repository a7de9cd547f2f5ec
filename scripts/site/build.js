// Trunk's post_build hook: turns the compiled crate, web/ and style/ into the finished site.
import { readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { writeAsset } from "./assets.js";
import { bundleScript, bundleStyle } from "./bundle.js";
import { takeCompiled } from "./compiled.js";
import { linkAssets, PAGE_SCRIPT, PAGE_STYLE } from "./html.js";

const site = process.env.TRUNK_STAGING_DIR;
if (!site) throw new Error("this is a Trunk hook; run `make site`");
const minify = process.env.TRUNK_PROFILE === "release";

const compiled = await takeCompiled(site);
const wasm = await writeAsset(site, "offsetlab.wasm", await readFile(compiled.wasm));
const code = await bundleScript(PAGE_SCRIPT, { glue: compiled.glue, wasmFile: basename(wasm), minify });
const script = await writeAsset(site, "page.js", code);
const style = await writeAsset(site, "main.css", await bundleStyle(PAGE_STYLE, { minify }));

const page = join(site, "index.html");
await writeFile(page, linkAssets(await readFile(page, "utf8"), { wasm, script, style }));
