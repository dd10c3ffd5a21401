// The clipboard, for the editor. If the browser refuses it, copying and pasting still work within this page.

let lastWritten = "";
/** @type {string | undefined} */
let answer;

/** @param {string} text */
export function writeClipboard(text) {
  lastWritten = text;
  // A page that is not served securely has no clipboard.
  navigator.clipboard?.writeText(text).catch(() => {});
}

export function askForClipboard() {
  const read = navigator.clipboard?.readText?.() ?? Promise.resolve(lastWritten);
  read.then((text) => (answer = text)).catch(() => (answer = lastWritten));
}

/** Gives the answer once. */
export function takeClipboard() {
  const taken = answer;
  answer = undefined;
  return taken;
}
