// One long call of the game's, in a worker of its own. The game looks at it in each frame.

import { GameWorker } from "./workers.js";

export class WorkerCall {
  /** From 0 to 1. */
  progress = 0;
  isOver = false;
  /**
   * There is none if the call failed.
   * @type {Uint8Array | undefined}
   */
  result;
  #worker = new GameWorker();

  /**
   * @param {string} name
   * @param {unknown[]} values
   */
  constructor(name, values) {
    this.#run(name, values);
  }

  /** Ends the worker, and frees its memory. */
  stop() {
    this.#worker.stop();
  }

  /**
   * @param {string} name
   * @param {unknown[]} values
   */
  async #run(name, values) {
    try {
      this.result = await this.#worker.call(name, values, (progress) => (this.progress = progress));
    } catch {
      this.result = undefined;
    }
    this.isOver = true;
  }
}
