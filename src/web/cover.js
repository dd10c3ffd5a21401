// What covers the game while it loads, and again if it cannot go on.

/** @typedef {import("./notice.js").Choice} Choice */

/** @type {Choice} */
export const RELOAD = { label: "Reload", act: () => location.reload() };

let hasStopped = false;

/** @param {string} id */
function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {number} bytes */
export function addProgress(bytes) {
  /** @type {HTMLProgressElement} */ (part("progress")).value += bytes;
}

/** @param {string} text */
export function showStatus(text) {
  part("status").textContent = text;
}

export function hideCover() {
  part("cover").hidden = !hasStopped;
}

/**
 * Says why the game cannot go on. Only the first reason is shown, since later ones follow from it.
 * @param {string} reason
 * @param {Choice[]} choices
 */
export function showStop(reason, choices) {
  if (hasStopped) {
    return;
  }
  hasStopped = true;
  showStatus(reason);
  for (const { label, act } of choices) {
    const button = document.createElement("button");
    button.textContent = label;
    button.addEventListener("click", act);
    part("choices").append(button);
  }
  part("progress").hidden = true;
  part("cover").hidden = false;
  // Losing the focus pauses a run.
  part("choices").querySelector("button")?.focus();
}
