// The inside of a GameWorker. Its first message is the program, and each later one is a call.

import * as game from "./game.js";

/** @type {Promise<unknown> | undefined} */
let started;

/** @param {number} progress */
function reportProgress(progress) {
  self.postMessage({ progress });
}

/** @param {{ name: string, values: unknown[], wantsProgress: boolean }} call */
async function answer({ name, values, wantsProgress }) {
  try {
    await started;
    const exported = Reflect.get(game, name);
    const result = wantsProgress ? exported(...values, reportProgress) : exported(...values);
    const transfer = ArrayBuffer.isView(result) ? [result.buffer] : [];
    self.postMessage({ result }, { transfer });
  } catch (error) {
    self.postMessage({ error: String(error) });
  }
}

self.addEventListener("message", ({ data }) => {
  if ("program" in data) {
    started = game.default({ module_or_path: data.program });
  } else {
    answer(data);
  }
});
