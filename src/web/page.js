// The page round the running game: its keys, its focus, and what can stop it.

import { RELOAD, hideCover, showStop } from "./cover.js";
import { downloadFile } from "./download.js";
import { workOffline } from "./offline.js";
import { isStoring } from "./storage.js";

const LOST_GRAPHICS =
  "The browser has taken away the game's graphics, as it may when memory is short or a driver restarts.";
const CRASHED = "Sorry: Tiltway has stopped on a fault.";

/** The game would keep every key to itself. These stay the browser's, but for the editor's F5. */
const BROWSER_KEYS = ["F11", "F12"];
const BROWSER_SHORTCUTS = ["r", "l", "+", "=", "-", "0"];

function canvas() {
  return /** @type {HTMLCanvasElement} */ (document.getElementById("game"));
}

/** @param {string} message */
function withFateOfRecords(message) {
  return isStoring() ? `${message} Your records are kept.` : message;
}

/** @param {KeyboardEvent} event */
function leaveToBrowser(event) {
  const isShortcut = (event.ctrlKey || event.metaKey) && BROWSER_SHORTCUTS.includes(event.key.toLowerCase());
  if (isShortcut || BROWSER_KEYS.includes(event.key)) {
    event.stopPropagation();
  }
}

export function attendToPage() {
  window.addEventListener("keydown", leaveToBrowser, { capture: true });
  canvas().addEventListener("webglcontextlost", () =>
    showStop(`${withFateOfRecords(LOST_GRAPHICS)} Reload to go on.`, [RELOAD]),
  );
  // A run pauses when the game loses the focus, and a phone can hide a page without taking that.
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) {
      canvas().blur();
    } else {
      canvas().focus();
    }
  });
  // Running out of memory stops the program with no panic.
  window.addEventListener("error", ({ error }) => {
    if (error instanceof WebAssembly.RuntimeError) {
      showStop(withFateOfRecords(CRASHED), [RELOAD]);
    }
  });
}

export function showGame() {
  hideCover();
  canvas().focus();
  performance.mark("shown");
  // On a first visit it would have competed with the download until now.
  workOffline();
}

/**
 * For scripts that play the game.
 * @param {string} name
 */
export function nameScreen(name) {
  document.documentElement.dataset.screen = name;
}

/**
 * @param {string} reportName
 * @param {Uint8Array<ArrayBuffer>} report
 */
export function showCrash(reportName, report) {
  const download = { label: "Download the report", act: () => downloadFile(reportName, report) };
  showStop(`${withFateOfRecords(CRASHED)} Please send us its report.`, [download, RELOAD]);
}

export function isScripted() {
  return new URLSearchParams(location.search).has("script");
}

/**
 * A canvas has no elements, so this is how a script reads the screen and finds a button.
 * @param {string} json
 */
export function listTexts(json) {
  document.documentElement.dataset.texts = json;
}

export function isHandheld() {
  return matchMedia("(pointer: coarse)").matches;
}
