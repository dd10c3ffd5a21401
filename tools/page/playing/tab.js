// One tab with the game in it, worked as a player would work it.

import { mkdirSync } from "node:fs";
import path from "node:path";

/** @typedef {{ text: string, x: number, y: number }} ScreenText */
/** @typedef {{ event: string, outcome?: string, time?: number }} GameEvent */

/** In milliseconds. It only ends a check that has hung. */
const PATIENCE = 240_000;

export class Tab {
  /** What `play --json` would have printed, and has not been waited for yet. @type {GameEvent[]} */
  #events = [];
  /** Uncaught errors, and what the game printed as one. @type {string[]} */
  errors = [];

  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => this.errors.push(String(error)));
    page.on("console", (message) => {
      const text = message.text();
      if (text.startsWith("{")) {
        this.#events.push(JSON.parse(text));
      } else if (/ERROR|panicked|GL_INVALID/.test(text)) {
        this.errors.push(text);
      }
    });
  }

  /**
   * Loads the site, and waits until the game is shown.
   * @param {string} address
   * @param {Record<string, string>} [link]
   */
  async open(address, link = {}) {
    await this.page.goto(`${address}?${new URLSearchParams({ ...link, script: "" })}`);
    await this.page.waitForSelector("#cover", { state: "hidden" });
  }

  /** @param {number} count */
  async frames(count) {
    for (let frame = 0; frame < count; frame++) {
      await this.page.evaluate(() => new Promise(requestAnimationFrame));
    }
  }

  /** @param {string} name */
  async screen(name) {
    await this.page.waitForSelector(`html[data-screen="${name}"]`, { state: "attached" });
    await this.frames(3);
  }

  /** @returns {Promise<ScreenText[]>} */
  texts() {
    return this.page.evaluate(() => JSON.parse(document.documentElement.dataset.texts ?? "[]"));
  }

  /**
   * Waits until the game shows this text.
   * @param {string | RegExp} wanted
   */
  async find(wanted) {
    const matches = (/** @type {ScreenText} */ { text }) =>
      typeof wanted === "string" ? text === wanted : wanted.test(text);
    return this.#until(`"${wanted}" on the screen`, async () => (await this.texts()).find(matches));
  }

  /** @param {string} name */
  event(name) {
    return this.#until(`the event "${name}"`, async () => {
      const index = this.#events.findIndex(({ event }) => event === name);
      return this.#events.splice(0, index + 1).at(-1);
    });
  }

  /**
   * A browser with no window never hides a tab, so this tells the page what one would.
   * @param {boolean} value
   */
  async setHidden(value) {
    await this.page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);
  }

  /** @param {string} key */
  async press(key) {
    await this.page.keyboard.press(key);
    await this.frames(3);
  }

  /** @param {string | RegExp} label */
  async click(label) {
    const { x, y } = await this.find(label);
    await this.page.mouse.move(x, y);
    await this.frames(2);
    await this.page.mouse.click(x, y);
    await this.frames(3);
  }

  /** @param {string | RegExp} label */
  async tap(label) {
    const { x, y } = await this.find(label);
    await this.page.touchscreen.tap(x, y);
    await this.frames(3);
  }

  /**
   * Does something that starts a download, and gives the file's path.
   * @param {string} folder
   * @param {() => Promise<void>} act
   */
  async download(folder, act) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), act()]);
    const file = path.join(folder, download.suggestedFilename());
    await download.saveAs(file);
    return file;
  }

  /**
   * Saves a picture in `$SCREENSHOTS`, if that is set.
   * @param {string} name
   */
  async photograph(name) {
    const folder = process.env.SCREENSHOTS;
    if (folder) {
      mkdirSync(folder, { recursive: true });
      await this.page.screenshot({ path: path.join(folder, `${name}.png`) });
    }
  }

  /**
   * @template T
   * @param {string} what
   * @param {() => Promise<T | undefined>} look
   */
  async #until(what, look) {
    const deadline = Date.now() + PATIENCE;
    while (Date.now() < deadline && this.errors.length === 0) {
      const found = await look();
      if (found !== undefined) {
        return found;
      }
      await this.page.waitForTimeout(100);
    }
    const shown = new Set((await this.texts()).map(({ text }) => text));
    throw new Error(`Gave up waiting for ${what}.\nErrors: ${this.errors}\nScreen: ${[...shown].join(" | ")}`);
  }
}
