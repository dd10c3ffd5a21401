// Party, by two players on one keyboard.

import assert from "node:assert/strict";

import { LAPTOP } from "../playing/browser.js";
import { desktop } from "../playing/runs.js";
import { check } from "../playing/visit.js";

/** In the order of their tabs. */
const MODES = [
  { mode: "race", arena: "Fan Belt" },
  { mode: "sumo", arena: "Waning Moon" },
  { mode: "hunt", arena: "Gold Pan" },
  { mode: "target", arena: "Life Rings" },
];

for (const [page, { mode, arena }] of MODES.entries()) {
  check(`two players roll in a round of ${mode}, and the desktop verifies its match`, LAPTOP, async (visit) => {
    const { tab, address, scratch } = visit;
    await tab.open(address);
    await tab.click("Party");
    await tab.press("Space");
    await tab.press("Enter");
    await tab.click("Choose a game");
    for (let turn = 0; turn < page; turn++) {
      await tab.press("KeyE");
    }
    await tab.click("Choose an arena");
    await tab.click(arena);
    await tab.screen("PartyRound");
    await tab.page.keyboard.down("KeyW");
    await tab.page.keyboard.down("ArrowUp");
    await tab.event("go");
    await tab.frames(30);
    await tab.photograph(`party-${mode}`);
    await tab.press("F8");
    await tab.screen("Report");
    const report = await tab.download(scratch, () => tab.press("Enter"));
    const verified = desktop(["verify", report], scratch);
    assert.equal(verified.mode, mode);
    assert.ok(verified.ticks > 0);
  });
}
