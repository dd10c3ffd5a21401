// The whole page fills the screen, and not the canvas alone, so that its notices can still be seen.

/** An iPhone lets no page fill the screen. */
export function canFillScreen() {
  return document.fullscreenEnabled === true;
}

export function fillsScreen() {
  return Boolean(document.fullscreenElement);
}

/**
 * A browser agrees only just after a press.
 * @param {boolean} isWanted
 */
export function fillScreen(isWanted) {
  const changing = isWanted ? document.documentElement.requestFullscreen() : document.exitFullscreen();
  changing.catch(console.warn);
}
