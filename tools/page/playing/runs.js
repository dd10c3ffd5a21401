// Steps that several checks share.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

import { DESKTOP_BINARY } from "./visit.js";

/** @typedef {import("./tab.js").Tab} Tab */

/** Pushing straight ahead wins it. */
export const FIRST_STAGE = "breakfast/pass-the-butter";

/** The same wins this, which is in no library. */
export const LANE = `format = 1
name = "Lane"
start.position = [0, 0.5, 0]
[[object]]
position = [0, -0.5, -4]
shape.box = [4, 1, 12]
[[object]]
position = [0, 0, -6]
goal.model = "pad"
`;

/**
 * Waits for the run's end, and gives its time.
 * @param {Tab} tab
 */
export async function goal(tab) {
  const { outcome, time } = await tab.event("ended");
  assert.equal(outcome, "goal");
  return time;
}

/** @param {Tab} tab */
export async function winByKeys(tab) {
  await tab.screen("TimeTrial");
  await tab.page.keyboard.down("ArrowUp");
  const time = await goal(tab);
  await tab.page.keyboard.up("ArrowUp");
  return time;
}

/**
 * Runs the desktop game, which must succeed, and gives the first JSON value that it prints.
 * @param {string[]} words
 * @param {string} home
 */
export function desktop(words, home) {
  const printed = execFileSync(DESKTOP_BINARY, [...words, "--json"], { env: { ...process.env, TILTWAY_HOME: home } });
  return JSON.parse(String(printed).split("\n")[0]);
}
