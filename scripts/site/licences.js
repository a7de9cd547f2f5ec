// The licences of the libraries that the site is built from, which have to travel with it.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const TARGET = "wasm32-unknown-unknown";

/** @typedef {{ name: string, version: string, license: string, folder: string }} Library */

/** @param {...string} words */
const cargo = (...words) => execFileSync("cargo", [...words, "--locked"], { encoding: "utf8", maxBuffer: Infinity });

/** @returns {Library[]} */
function crates() {
  const linked = cargo("tree", `--target=${TARGET}`, "--edges=normal,no-proc-macro", "--prefix=none");
  /** @type {{ packages: (Library & { source: string | null, manifest_path: string })[] }} */
  const { packages } = JSON.parse(cargo("metadata", "--format-version=1", `--filter-platform=${TARGET}`));
  return packages
    .filter(({ name, version, source }) => source && linked.includes(`\n${name} v${version}`))
    .map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

/**
 * @param {string} name
 * @returns {Library & Record<"dependencies" | "devDependencies", object>}
 */
function npmPackage(name) {
  const folder = join("node_modules", name);
  return { ...JSON.parse(readFileSync(join(folder, "package.json"), "utf8")), folder };
}

/** @returns {string[]} CodeMirror's packages and all that they depend on. The other npm packages are tools */
function bundled() {
  const names = new Set(
    Object.keys(npmPackage("..").devDependencies).filter((name) => name.startsWith("@codemirror/")),
  );
  for (const name of names) for (const other of Object.keys(npmPackage(name).dependencies ?? {})) names.add(other);
  return [...names].sort();
}

/** @returns {string} each library with its licence, and then each distinct licence text once */
export function thirdPartyLicences() {
  const libraries = [...crates(), ...bundled().map(npmPackage)];
  /** @type {Map<string, string[]>} */
  const users = new Map();
  for (const { name, folder } of libraries) {
    for (const file of readdirSync(folder, { withFileTypes: true })) {
      if (!file.isFile() || !/^(licen[cs]e|copying|notice)/i.test(file.name)) continue;
      const text = readFileSync(join(folder, file.name), "utf8").trim();
      users.set(text, [...(users.get(text) ?? []), name]);
    }
  }
  const list = libraries.map(({ name, version, license }) => `${name} ${version}: ${license}`).join("\n");
  const texts = [...users].map(([text, names]) => `==== ${names.join(", ")}\n\n${text}`);
  return `${["Offset Lab is built with these libraries.", list, ...texts].join("\n\n")}\n`;
}
