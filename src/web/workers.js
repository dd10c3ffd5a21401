// Calls the game's functions in a worker, so that slow work never holds up a frame.

/**
 * @typedef {object} Call
 * @property {(result: any) => void} resolve
 * @property {(error: Error) => void} reject
 * @property {(progress: number) => void} [onProgress]
 */

/** @typedef {{ result: unknown } | { progress: number } | { error: string }} Answer */

/** @type {WebAssembly.Module | undefined} */
let program;

/**
 * Workers take the program that the page has compiled, so they download nothing.
 * @param {WebAssembly.Module} compiled
 */
export function shareProgram(compiled) {
  program = compiled;
}

/** A second copy of the game, with a memory of its own. It does its calls one at a time, in order. */
export class GameWorker {
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** @type {Call[]} */
  #calls = [];

  constructor() {
    this.#worker.addEventListener("message", (event) => this.#hear(event.data));
    this.#worker.addEventListener("error", () => this.stop());
    this.#worker.postMessage({ program });
  }

  /**
   * Calls an exported function. With `onProgress`, its last argument is a function that it reports its progress to.
   * @param {string} name
   * @param {unknown[]} values
   * @param {(progress: number) => void} [onProgress]
   * @returns {Promise<any>}
   */
  call(name, values, onProgress) {
    this.#worker.postMessage({ name, values, wantsProgress: onProgress !== undefined });
    return new Promise((resolve, reject) => this.#calls.push({ resolve, reject, onProgress }));
  }

  /** Ends the worker at once, and frees its memory. Calls that are not done fail. */
  stop() {
    this.#worker.terminate();
    for (const call of this.#calls.splice(0)) {
      call.reject(new Error("the worker has stopped"));
    }
  }

  /** @param {Answer} answer */
  #hear(answer) {
    if ("progress" in answer) {
      this.#calls[0]?.onProgress?.(answer.progress);
    } else if ("error" in answer) {
      this.#calls.shift()?.reject(new Error(answer.error));
    } else {
      this.#calls.shift()?.resolve(answer.result);
    }
  }
}
