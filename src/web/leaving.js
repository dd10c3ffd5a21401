// Has the browser ask before it closes a page that has something to lose.

/** @type {Set<string>} */
const reasons = new Set();

/** @param {Event} event */
function holdPage(event) {
  event.preventDefault();
}

/**
 * @param {string} reason
 * @param {boolean} holds
 */
export function askBeforeLeaving(reason, holds) {
  if (holds) {
    reasons.add(reason);
  } else {
    reasons.delete(reason);
  }
  // While it is listened for, some browsers cannot keep the page for the Back button.
  if (reasons.size > 0) {
    addEventListener("beforeunload", holdPage);
  } else {
    removeEventListener("beforeunload", holdPage);
  }
}

/** @param {() => void} act */
export function whenHidden(act) {
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) {
      act();
    }
  });
}
