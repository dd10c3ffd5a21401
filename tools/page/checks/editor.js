// The editor, whose solver runs in a worker.

import assert from "node:assert/strict";

import { check } from "../playing/visit.js";

/** The editor's panels need this much room. */
const SCREEN = { viewport: { width: 960, height: 540 } };

check("the editor opens a new stage, F6 solves it in a worker, and F5 plays it", SCREEN, async ({ tab, address }) => {
  await tab.page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (/** @type {unknown} */ request) {
      if (JSON.stringify(request).includes("searchStage")) {
        this.addEventListener("message", ({ data }) => {
          document.documentElement.toggleAttribute("data-solved", data.result instanceof Uint8Array);
        });
      }
      post.call(this, request);
    };
  });
  await tab.open(address);
  await tab.click("Editor");
  await tab.click("+ New stage");
  await tab.screen("Editor");
  await tab.event("loaded");
  await tab.press("F6");
  await tab.page.waitForSelector("html[data-solved]", { state: "attached" });
  await tab.frames(10);
  await tab.photograph("editor");
  await tab.press("F5");
  await tab.event("go");
  assert.equal(await tab.page.getAttribute("html", "data-screen"), "Editor");
});
