// Files that come in, by a drop, the chooser or a link.

import { followLink, megabytes } from "./links.js";
import { showNotice } from "./notice.js";

/** @typedef {import("./links.js").Arrival} Arrival */
/** @typedef {{ name: string, file: File }} PickedFile Its name has the folders that it was dropped in. */

/** For the files that come in together. */
const MOST_FILES = 10_000;
const MOST_BYTES = 512 * 2 ** 20;

/** @type {Arrival[]} */
const arrivals = [];
/** @type {(name: string) => number} */
let sizeLimit = () => 0;

/**
 * Begins to take drops, and follows the link that the page was opened by.
 * @param {(name: string) => number} limit The most bytes that a file of this name may have.
 */
export function awaitArrivals(limit) {
  sizeLimit = limit;
  // Left to itself, the browser would leave the game to show the file.
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    if (event.dataTransfer) {
      receive(droppedFiles(event.dataTransfer));
    }
  });
  followLink(limit, (arrival) => arrivals.push(arrival));
}

/** @returns {Arrival | undefined} The oldest that the game has not taken. */
export function takeArrival() {
  return arrivals.shift();
}

export function chooseFiles() {
  // Safari tells only an input that is in the document what was chosen.
  document.getElementById("chooser")?.remove();
  const input = document.createElement("input");
  input.id = "chooser";
  input.type = "file";
  input.multiple = true;
  input.hidden = true;
  input.addEventListener("change", () => {
    receive(Promise.resolve([...(input.files ?? [])].map((file) => ({ name: file.name, file }))));
  });
  document.body.append(input);
  try {
    input.showPicker();
  } catch {
    // A pad's button is no gesture to a browser, and a tap stops being one after a moment.
    const choose = { label: "Choose files", act: () => input.click() };
    showNotice("files", "The browser needs a click or a tap before it shows your files.", [choose]);
  }
}

/**
 * Reads files for the game, or tells the player why not.
 * @param {Promise<PickedFile[]>} listing
 */
async function receive(listing) {
  try {
    const picked = await listing;
    checkLimits(picked);
    const files = [];
    for (const { name, file } of picked) {
      files.push({ name, bytes: new Uint8Array(await file.arrayBuffer()) });
    }
    arrivals.push({ files });
  } catch (error) {
    showNotice("files", `Nothing was opened. ${error instanceof Error ? error.message : error}`);
  }
}

/** @param {PickedFile[]} picked */
function checkLimits(picked) {
  checkCount(picked);
  let total = 0;
  for (const { name, file } of picked) {
    const limit = sizeLimit(name);
    if (file.size > limit) {
      throw new Error(`"${name}" is past the size limit of ${megabytes(limit)}.`);
    }
    total += file.size;
  }
  if (total > MOST_BYTES) {
    throw new Error(`Together the files are past the size limit of ${megabytes(MOST_BYTES)}.`);
  }
}

/** @param {PickedFile[]} picked */
function checkCount(picked) {
  if (picked.length > MOST_FILES) {
    throw new Error(`The files are past the limit of ${MOST_FILES}.`);
  }
}

/**
 * The files of a drop, with those in its folders.
 * @param {DataTransfer} drop It can be read only until the first `await`.
 * @returns {Promise<PickedFile[]>}
 */
async function droppedFiles(drop) {
  /** @type {PickedFile[]} */
  const picked = [];
  /** @type {FileSystemEntry[]} */
  const waiting = [];
  for (const item of drop.items) {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    if (entry?.isDirectory) {
      waiting.push(entry);
    } else if (file) {
      picked.push({ name: file.name, file });
    }
  }
  for (const entry of waiting) {
    if (entry.isDirectory) {
      const inside = await entriesOf(/** @type {FileSystemDirectoryEntry} */ (entry));
      waiting.push(...inside.filter(({ name }) => !name.startsWith(".")));
    } else {
      const file = await new Promise((done, fail) => /** @type {FileSystemFileEntry} */ (entry).file(done, fail));
      picked.push({ name: entry.fullPath.slice(1), file });
      checkCount(picked);
    }
  }
  return picked;
}

/**
 * @param {FileSystemDirectoryEntry} folder
 * @returns {Promise<FileSystemEntry[]>}
 */
async function entriesOf(folder) {
  const reader = folder.createReader();
  const entries = [];
  // A browser gives them a few at a time.
  while (entries.length <= MOST_FILES) {
    const more = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (more.length === 0) {
      break;
    }
    entries.push(...more);
  }
  return entries;
}
