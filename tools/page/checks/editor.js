// The editor, whose solver runs in a worker.

import assert from "node:assert/strict";

import { FIRST_STAGE } from "../playing/runs.js";
import { check } from "../playing/visit.js";

/** The editor's panels need this much room. */
const SCREEN = { viewport: { width: 960, height: 540 } };

check("the editor opens a copy of a stage, and F5 plays it", SCREEN, async ({ tab, address }) => {
  await tab.open(address, { stage: FIRST_STAGE });
  await tab.screen("TimeTrial");
  await tab.press("F2");
  await tab.screen("Editor");
  await tab.event("loaded");
  await tab.frames(20);
  await tab.photograph("editor");
  await tab.press("F5");
  await tab.event("go");
  assert.equal(await tab.page.getAttribute("html", "data-screen"), "Editor");
});
