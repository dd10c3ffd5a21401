// Asks what each key types in the player's layout. Only some browsers say.

/** @typedef {{ keyboard?: { getLayoutMap?: () => Promise<Iterable<[string, string]>> } }} WithKeyboard */

/** @type {string | undefined} */
let answer;

export function askForLayout() {
  const { keyboard } = /** @type {WithKeyboard} */ (/** @type {unknown} */ (navigator));
  keyboard
    ?.getLayoutMap?.()
    .then((layout) => (answer = JSON.stringify([...layout])))
    // A page in another site's frame is refused.
    .catch(() => {});
}

/** Gives the answer once, as JSON: pairs of a key's code and what it types. */
export function takeLayout() {
  const taken = answer;
  answer = undefined;
  return taken;
}
