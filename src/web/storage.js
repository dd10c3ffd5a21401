// Keeps the game's files in IndexedDB.
//
// The game holds them all in memory, and saves in turns. A turn is one transaction, so tabs never overlap. It brings in
// what other tabs have stored, lets the game's jobs merge with that, and stores what they wrote.

import { askBeforeLeaving } from "./leaving.js";
import { hideNotice, showNotice } from "./notice.js";

/**
 * A file that was removed has no bytes, so that other tabs learn of it.
 * @typedef {object} StoredFile
 * @property {string} path
 * @property {Uint8Array | undefined} bytes
 * @property {number} modified Milliseconds since 1970.
 */

/**
 * Each write takes the next serial number, so a tab asks only for what it has not seen.
 * @typedef {StoredFile & { serial: number }} Row
 */

/**
 * @typedef {object} Game
 * @property {(path: string, bytes: Uint8Array | undefined, modified: number) => void} onFile
 * @property {(path: string) => void} onConflict
 * @property {() => void} onTurn
 */

const DATABASE = "tiltway";
const FORMAT = 1;
const FILES = "files";

const KEEP_BY_HAND = "To keep your progress, choose Files and then Export saves before you close this tab.";
const REFUSED = `This browser does not let Tiltway store anything. ${KEEP_BY_HAND}`;
const FULL = `This browser's storage is full, so your latest changes are not saved. Free some space. ${KEEP_BY_HAND}`;
const NEWER = `Your saves are from a newer Tiltway, so they are left alone. Reload to get it. ${KEEP_BY_HAND}`;

/** @type {IDBDatabase | undefined} */
let database;
/** @type {Game | undefined} */
let game;
/** @type {Row[]} */
let loaded = [];
let latestSerial = 0;
/** What the game has written and no turn has stored yet. @type {Map<string, StoredFile>} */
const unstored = new Map();
let isTurnRequested = false;
let turns = Promise.resolve();
/** @type {string | undefined} */
let shownProblem;
let hasAskedToPersist = false;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.addEventListener("success", () => resolve(request.result));
    request.addEventListener("error", () => reject(request.error));
  });
}

/**
 * @param {IDBTransaction} transaction
 * @returns {Promise<void>}
 */
function endOf(transaction) {
  return new Promise((resolve, reject) => {
    transaction.addEventListener("complete", () => resolve());
    transaction.addEventListener("abort", () => reject(transaction.error));
  });
}

async function openDatabase() {
  const request = indexedDB.open(DATABASE, FORMAT);
  request.addEventListener("upgradeneeded", () => {
    request.result.createObjectStore(FILES, { keyPath: "path" }).createIndex("serial", "serial");
  });
  const opened = await resultOf(request);
  // A browser may close it while the page is hidden, and a newer version may need to change it.
  opened.addEventListener("close", () => (database = undefined));
  opened.addEventListener("versionchange", () => {
    opened.close();
    database = undefined;
  });
  return opened;
}

/**
 * @param {IDBObjectStore} store
 * @returns {Promise<Row[]>}
 */
async function readUnseen(store) {
  const rows = await resultOf(store.index("serial").getAll(IDBKeyRange.lowerBound(latestSerial, true)));
  latestSerial = rows.at(-1)?.serial ?? latestSerial;
  return rows;
}

/** @param {unknown} error */
function tellOf(error) {
  console.warn(error);
  const name = error instanceof DOMException ? error.name : "";
  const problem = { QuotaExceededError: FULL, VersionError: NEWER }[name] ?? REFUSED;
  if (problem !== shownProblem) {
    shownProblem = problem;
    showNotice("storage", problem);
  }
}

/** Reads every file. If the browser refuses, the player is told, and the game starts with none. */
export async function loadStorage() {
  try {
    database = await openDatabase();
    loaded = await readUnseen(database.transaction(FILES).objectStore(FILES));
  } catch (error) {
    tellOf(error);
  }
}

/** @param {Row[]} rows */
function handToGame(rows) {
  for (const { path, bytes, modified } of rows) {
    if (unstored.delete(path)) {
      game?.onConflict(path);
    }
    game?.onFile(path, bytes, modified);
  }
}

/**
 * @param {Game["onFile"]} onFile Takes in a file.
 * @param {Game["onConflict"]} onConflict Another tab's file is about to replace one that is not stored.
 * @param {Game["onTurn"]} onTurn Runs the waiting jobs, and calls `keep` with what has changed.
 */
export function connect(onFile, onConflict, onTurn) {
  game = { onFile, onConflict, onTurn };
  handToGame(loaded.splice(0));
  // Coming back, a tab catches up with the others. Leaving, it tries once more to store what it could not.
  document.addEventListener("visibilitychange", requestTurn);
}

/**
 * @param {string} path
 * @param {Uint8Array | undefined} bytes
 * @param {number} modified
 */
export function keep(path, bytes, modified) {
  unstored.set(path, { path, bytes, modified });
}

/** Whether the browser took the latest changes. */
export function isStoring() {
  return shownProblem === undefined;
}

export function requestTurn() {
  if (!isTurnRequested) {
    isTurnRequested = true;
    turns = turns.then(takeTurn).catch(reportError);
  }
}

async function takeTurn() {
  /** @type {IDBObjectStore | undefined} */
  let store;
  try {
    database ??= await openDatabase();
    const opened = database.transaction(FILES, "readwrite").objectStore(FILES);
    handToGame(await readUnseen(opened));
    store = opened;
  } catch (error) {
    // Safari can lose a connection and send no event, so the next turn opens another.
    database?.close();
    database = undefined;
    tellOf(error);
  }
  isTurnRequested = false;
  game?.onTurn();
  if (store && unstored.size > 0) {
    await storeAll(store).catch(tellOf);
  }
  askBeforeLeaving("unstored files", unstored.size > 0);
}

/** @param {IDBObjectStore} store */
async function storeAll(store) {
  let serial = latestSerial;
  for (const file of unstored.values()) {
    serial += 1;
    store.put({ ...file, serial });
  }
  // Left to commit by itself, it would wait for the page, which may be closing.
  store.transaction.commit();
  await endOf(store.transaction);
  latestSerial = serial;
  unstored.clear();
  shownProblem = undefined;
  hideNotice("storage");
  if (!hasAskedToPersist) {
    hasAskedToPersist = true;
    // Otherwise a browser that is short of space may erase the saves.
    navigator.storage?.persist?.().catch(console.warn);
  }
}
