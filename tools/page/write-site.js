// node write-site.js quick|small PROGRAM_FOLDER SITE_FOLDER: the last step of tools/web.

import { fileURLToPath } from "node:url";

import { layOut, readFolder, readDeferred, writeSite } from "./site/assemble.js";

/** For all that a first visit fetches before the title, after Brotli. */
const MAX_BYTES = 8_000_000;

const [kind, programFolder, siteFolder] = process.argv.slice(2);
const pageFolder = fileURLToPath(new URL("../../src/web", import.meta.url));
const deferred = readDeferred(fileURLToPath(new URL("../../stages", import.meta.url)));
const site = layOut(new Map([...readFolder(pageFolder), ...readFolder(programFolder), ...deferred]));
const sizes = writeSite(site, siteFolder, kind === "quick" ? 1 : 11);
const megabytes = (/** @type {number} */ bytes) => `${(bytes / 1e6).toFixed(2)} MB`;
console.log(`The site is in ${siteFolder}.`);
console.log(
  `The first download is ${megabytes(sizes.first)} after Brotli. ${megabytes(sizes.deferred)} of pictures and ghosts follow.`,
);
if (kind !== "quick" && sizes.first > MAX_BYTES) {
  console.error(`That is past the limit of ${megabytes(MAX_BYTES)}.`);
  process.exitCode = 1;
}
