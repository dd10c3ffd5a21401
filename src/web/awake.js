// Keeps the screen on while the game asks for that. A browser may refuse, and nothing is said if it does.

let isWanted = false;
/** @type {WakeLockSentinel | undefined} */
let lock;
/** Changes are made one at a time, so that a slow answer cannot leave a second lock behind. */
let changes = Promise.resolve();

/** @param {boolean} wanted */
export function keepAwake(wanted) {
  isWanted = wanted;
  // A browser takes the lock away from a hidden tab, and Safari gives it only after a press.
  for (const event of ["visibilitychange", "pointerup", "keydown"]) {
    document.addEventListener(event, queueChange, { capture: true });
  }
  queueChange();
}

function queueChange() {
  changes = changes.then(change).catch(() => {});
}

async function change() {
  const isHeld = lock?.released === false;
  if (isHeld && !isWanted) {
    await lock?.release();
  } else if (!isHeld && isWanted && !document.hidden) {
    lock = await navigator.wakeLock?.request("screen");
  }
}
