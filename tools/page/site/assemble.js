// Lays out the site. All that changes with a version goes in a folder named by its hash, so two versions never mix.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { brotliCompressSync, constants } from "node:zlib";

/** @typedef {Map<string, Buffer>} Files */

const PROGRAM = "game_bg.wasm";
const PAGE = "index.html";
const SERVICE_WORKER = "service-worker.js";
/** It is fetched only by following its link. */
const LICENCES = "THIRD-PARTY-LICENSES.txt";
/** The folder of what is fetched after the title is shown. */
const DEFERRED = "stages/";

/**
 * @param {string} folder
 * @returns {Files}
 */
export function readFolder(folder) {
  const names = readdirSync(folder).sort();
  return new Map(names.map((name) => [name, readFileSync(path.join(folder, name))]));
}

/**
 * The pictures and proofs of the stages, which build.rs leaves out of the program.
 * @param {string} stages
 * @returns {Files}
 */
export function readDeferred(stages) {
  /** @type {Files} */
  const deferred = new Map();
  /** @type {Record<string, Record<string, string>>} */
  const proofsByFolder = {};
  for (const found of readdirSync(stages, { recursive: true, encoding: "utf8" }).sort()) {
    const name = found.replaceAll(path.sep, "/");
    if (name.endsWith(".jpg")) {
      deferred.set(DEFERRED + name, readFileSync(path.join(stages, found)));
    } else if (name.endsWith(".replay")) {
      const folder = path.posix.dirname(name);
      proofsByFolder[folder] ??= {};
      proofsByFolder[folder][name] = readFileSync(path.join(stages, found), "base64");
    }
  }
  for (const [folder, proofs] of Object.entries(proofsByFolder)) {
    deferred.set(`${DEFERRED}${folder}/proofs.json`, Buffer.from(JSON.stringify(proofs)));
  }
  return deferred;
}

/**
 * Fills in each `$name` of a template.
 * @param {Buffer | undefined} template
 * @param {Record<string, string>} values
 */
function fill(template, values) {
  return Buffer.from(String(template).replace(/\$(\w+)/g, (_, name) => values[name]));
}

/**
 * The site's files by their paths, from the page's and the program's by their names.
 * @param {Files} sources
 * @returns {Files}
 */
export function layOut(sources) {
  const hash = createHash("sha256");
  for (const [name, bytes] of sources) {
    hash.update(name).update(bytes);
  }
  const version = hash.digest("hex").slice(0, 12);

  /** @type {Files} */
  const site = new Map();
  for (const [name, bytes] of sources) {
    if (name !== PAGE && name !== SERVICE_WORKER && !name.endsWith(".d.ts")) {
      const isOfTheVersion = name.startsWith(DEFERRED) || /\.(css|js|wasm)$/.test(name);
      site.set(isOfTheVersion ? `${version}/${name}` : name, bytes);
    }
  }
  const files = [...site.keys()].filter((file) => file !== LICENCES);
  const modules = files.filter((file) => file.endsWith(".js") && !file.endsWith("/worker.js"));
  const preloads = modules.map((file) => `<link rel="modulepreload" href="${file}" />`).join("\n    ");
  const programBytes = String(sources.get(PROGRAM)?.length);
  site.set(PAGE, fill(sources.get(PAGE), { version, preloads, program_bytes: programBytes }));
  site.set(SERVICE_WORKER, fill(sources.get(SERVICE_WORKER), { version, files: files.join(" ") }));
  return site;
}

/**
 * Replaces `folder` with the site. Each file that shrinks has a Brotli copy beside it.
 * @param {Files} site
 * @param {string} folder
 * @param {number} quality Brotli's, from 0 to 11.
 * @returns The bytes that a first visit fetches before the title, and those that follow.
 */
export function writeSite(site, folder, quality) {
  rmSync(folder, { recursive: true, force: true });
  const params = { [constants.BROTLI_PARAM_QUALITY]: quality, [constants.BROTLI_PARAM_LGWIN]: 24 };
  const sizes = { first: 0, deferred: 0 };
  for (const [name, bytes] of site) {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, bytes);
    const compressed = /\.(jpg|png)$/.test(name) ? bytes : brotliCompressSync(bytes, { params });
    if (compressed.length < bytes.length) {
      writeFileSync(`${file}.br`, compressed);
    }
    if (name !== LICENCES) {
      sizes[name.includes(`/${DEFERRED}`) ? "deferred" : "first"] += Math.min(compressed.length, bytes.length);
    }
  }
  return sizes;
}
