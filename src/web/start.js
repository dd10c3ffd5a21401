// Downloads the game, and starts it.

import { RELOAD, addProgress, showStatus, showStop } from "./cover.js";
import init, { play } from "./game.js";
import { workOffline } from "./offline.js";
import { attendToPage } from "./page.js";
import { loadStorage } from "./storage.js";
import { shareProgram } from "./workers.js";

const NO_WEBGL2 =
  "Tiltway needs WebGL2 to draw, and this browser does not offer it. " +
  "Turn on graphics acceleration in its settings, or use a current Chrome, Edge, Firefox or Safari.";
const NO_WEBASSEMBLY =
  "Tiltway needs WebAssembly, and this browser has it turned off or is too old. " +
  "Use a current Chrome, Edge, Firefox or Safari.";
const NO_DOWNLOAD = "The game could not be downloaded. Check the connection, and try again.";

function hasWebGl2() {
  const context = document.createElement("canvas").getContext("webgl2");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return context !== null;
}

/** Compiles the program as it arrives. */
async function download() {
  const response = await fetch(new URL("game_bg.wasm", import.meta.url));
  if (!response.ok || !response.body) {
    throw new Error(`the host answered ${response.status}`);
  }
  const counter = new TransformStream({
    transform(chunk, controller) {
      addProgress(chunk.length);
      controller.enqueue(chunk);
    },
  });
  // Not every host names the type, and a browser compiles nothing else.
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(response.body.pipeThrough(counter), { headers }));
}

async function start() {
  // A cached version that cannot start must still offer the next one.
  if (navigator.serviceWorker?.controller) {
    workOffline();
  }
  if (!("WebAssembly" in window)) {
    showStop(NO_WEBASSEMBLY, []);
    return;
  }
  if (!hasWebGl2()) {
    showStop(NO_WEBGL2, [RELOAD]);
    return;
  }
  const storageLoaded = loadStorage();
  let program;
  try {
    program = await download();
  } catch (error) {
    console.error(error);
    showStop(error instanceof WebAssembly.CompileError ? NO_WEBASSEMBLY : NO_DOWNLOAD, [RELOAD]);
    return;
  }
  showStatus("Starting");
  shareProgram(program);
  attendToPage();
  await storageLoaded;
  await init({ module_or_path: program });
  play();
}

start().catch((error) => {
  console.error(error);
  showStop(`Tiltway could not start: ${error}`, [RELOAD]);
});
