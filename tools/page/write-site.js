// node write-site.js quick|small PROGRAM_FOLDER SITE_FOLDER: the last step of tools/web.

import { fileURLToPath } from "node:url";

import { layOut, readFolder, writeSite } from "./site/assemble.js";

/** For every file that a first visit fetches, after Brotli. */
const MAX_BYTES = 8_000_000;

const [kind, programFolder, siteFolder] = process.argv.slice(2);
const pageFolder = fileURLToPath(new URL("../../src/web", import.meta.url));
const site = layOut(new Map([...readFolder(pageFolder), ...readFolder(programFolder)]));
const bytes = writeSite(site, siteFolder, kind === "quick" ? 1 : 11);
console.log(`The site is in ${siteFolder}. A first visit downloads ${(bytes / 1e6).toFixed(2)} MB after Brotli.`);
if (kind !== "quick" && bytes > MAX_BYTES) {
  console.error(`That is past the limit of ${MAX_BYTES / 1e6} MB.`);
  process.exitCode = 1;
}
