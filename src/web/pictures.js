// Fetches the picture of a built-in stage. The game looks at it in each frame.

export class PictureFetch {
  isOver = false;
  /**
   * There are none if the fetch failed.
   * @type {Uint8Array | undefined}
   */
  bytes;

  /** @param {string} path Such as `1-breakfast/apple-peel.jpg`. */
  constructor(path) {
    this.#fetch(path)
      .catch(console.warn)
      .finally(() => (this.isOver = true));
  }

  /** @param {string} path */
  async #fetch(path) {
    const response = await fetch(new URL(`pictures/${path}`, import.meta.url));
    if (response.ok) {
      this.bytes = new Uint8Array(await response.arrayBuffer());
    }
  }
}
