// Listens to how the phone is held, once the player has allowed it.

import { hideNotice, showNotice } from "./notice.js";

const TOPIC = "tilt";
/** How long a sensor may take to give its first angles, in milliseconds. */
const PATIENCE = 3000;
const ASK = "To steer by tilting, the game needs your permission to read how the phone is held.";
const REFUSED =
  "The browser may not tell the game how the phone is held, so steer with your thumb. " +
  "To be asked again, close the browser and open it again.";
const NO_SENSOR = "This device does not say how it is held, so tilting cannot steer. Steer with your thumb.";

let isListening = false;
/** @type {{ beta: number, gamma: number } | undefined} */
let angles;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let deadline;

/**
 * Starts or stops the sensor, if that is a change.
 * @param {boolean} isWanted
 */
export function wantTilt(isWanted) {
  if (isWanted === isListening) {
    return;
  }
  isListening = isWanted;
  angles = undefined;
  clearTimeout(deadline);
  hideNotice(TOPIC);
  if (!isWanted) {
    removeEventListener("deviceorientation", keepAngles);
    return;
  }
  addEventListener("deviceorientation", keepAngles);
  // Until the player has answered once, iOS throws unless it is asked from a click. A frame of the game is no click.
  askPermission().catch(() => {
    if (isListening && !angles) {
      showNotice(TOPIC, ASK, [{ label: "Allow tilting", act: askAtClick }]);
    }
  });
}

/** Beta, gamma and the screen's angle, in degrees. It is empty until the sensor has answered. */
export function readTilt() {
  return new Float32Array(angles ? [angles.beta, angles.gamma, screenAngle()] : []);
}

function askAtClick() {
  askPermission().catch(() => explain(REFUSED));
}

async function askPermission() {
  // A page that is not served over HTTPS has no such class.
  const sensor = /** @type {{ requestPermission?: () => Promise<string> } | undefined} */ (
    /** @type {unknown} */ (globalThis.DeviceOrientationEvent)
  );
  const answer = await sensor?.requestPermission?.();
  if (answer === "denied") {
    explain(REFUSED);
  } else {
    clearTimeout(deadline);
    deadline = setTimeout(() => explain(NO_SENSOR), PATIENCE);
  }
}

/**
 * Says why tilting does not steer, unless it does by now or is no longer wanted.
 * @param {string} reason
 */
function explain(reason) {
  if (isListening && !angles) {
    showNotice(TOPIC, reason);
  }
}

/** @param {DeviceOrientationEvent} event */
function keepAngles({ beta, gamma }) {
  // A device with no sensor sends one event, with no angles.
  if (beta === null || gamma === null) {
    return;
  }
  if (!angles) {
    hideNotice(TOPIC);
  }
  angles = { beta, gamma };
}

/** The older property comes first: on an iPad, only that one is measured from the same edge as the sensor's angles. */
function screenAngle() {
  return window.orientation ?? screen.orientation?.angle ?? 0;
}
