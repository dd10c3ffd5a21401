// A finger that stays on the screen, which Playwright's own taps cannot do.

/** @typedef {import("./tab.js").Tab} Tab */

/** In pixels. It is a full push of the stick. */
const PUSH = 80;

export class Thumb {
  #tab;
  #device;

  /**
   * @param {Tab} tab
   * @param {import("playwright-core").CDPSession} device
   */
  constructor(tab, device) {
    this.#tab = tab;
    this.#device = device;
  }

  /** @param {Tab} tab */
  static async on(tab) {
    return new Thumb(tab, await tab.page.context().newCDPSession(tab.page));
  }

  /**
   * Lands there, slides up the screen, and stays.
   * @param {number} x
   * @param {number} y
   */
  async pushUp(x, y) {
    await this.#device.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
    await this.#tab.frames(2);
    await this.#device.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x, y: y - PUSH }] });
    await this.#tab.frames(2);
  }

  async lift() {
    await this.#device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await this.#tab.frames(2);
  }
}
