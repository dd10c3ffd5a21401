// What only the page can know or do on a phone: where its notch is, and bringing up its keyboard.

const SIDES = ["top", "right", "bottom", "left"];

/**
 * The live style of a hidden element, whose padding is the insets. A script has no other way to read `env()`.
 * @type {CSSStyleDeclaration | undefined}
 */
let probeStyle;

/** How many CSS pixels of the top, right, bottom and left edges must stay clear. */
export function safeAreaInsets() {
  const style = (probeStyle ??= addProbe());
  return Float32Array.from(SIDES, (side) => parseFloat(style.getPropertyValue(`padding-${side}`)) || 0);
}

function addProbe() {
  const probe = document.createElement("div");
  probe.hidden = true;
  probe.style.padding = SIDES.map((side) => `env(safe-area-inset-${side}, 0px)`).join(" ");
  document.body.append(probe);
  return getComputedStyle(probe);
}

/**
 * Asks the player to edit some text. The answer is null if they cancel.
 * @param {string} question
 * @param {string} text
 */
export function askForText(question, text) {
  return prompt(question, text);
}
