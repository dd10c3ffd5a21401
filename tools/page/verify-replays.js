// Verifies replays in Node, with the program that a site gives to browsers. tools/verify_replays.py calls this.
//
//   node verify-replays.js SITE_FOLDER STAGE REPLAY_FILE [STAGE REPLAY_FILE ...]
//
// A stage is one of the game's own, such as 1-breakfast/apple-peel.toml. The last line that it prints is a JSON list:
// for each replay, why it is refused, or "".

import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";

const PROGRAM = "game_bg.wasm";

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(message);
  process.exit(1);
}

/**
 * The name of the site's one versioned folder.
 * @param {string} site
 */
function findVersion(site) {
  const names = existsSync(site) ? readdirSync(site) : [];
  const versions = names.filter((name) => existsSync(join(site, name, PROGRAM)));
  if (versions.length !== 1) {
    fail(`${site} should have one folder with ${PROGRAM} in it, and has ${versions.length}. Build it with tools/web.`);
  }
  return versions[0];
}

/**
 * Node takes a `.js` file for a module only below a `package.json` that says so. So this loads a copy of the site.
 * @param {string} site
 * @returns {Promise<{ verifyReplay: (stage: string, replay: Uint8Array) => string }>}
 */
async function loadGame(site) {
  const version = findVersion(site);
  const copy = mkdtempSync(join(tmpdir(), "tiltway-site-"));
  try {
    cpSync(site, copy, { recursive: true, dereference: true });
    writeFileSync(join(copy, "package.json"), JSON.stringify({ type: "module" }));
    const game = await import(pathToFileURL(join(copy, version, "game.js")).href);
    await game.default({ module_or_path: readFileSync(join(copy, version, PROGRAM)) });
    return game;
  } finally {
    rmSync(copy, { recursive: true });
  }
}

const [site, ...pairs] = process.argv.slice(2);
if (pairs.length === 0 || pairs.length % 2 !== 0) {
  fail("Usage: node verify-replays.js SITE_FOLDER STAGE REPLAY_FILE [STAGE REPLAY_FILE ...]");
}
const game = await loadGame(site);
const reasons = [];
for (let index = 0; index < pairs.length; index += 2) {
  const [stage, replay] = pairs.slice(index, index + 2);
  try {
    reasons.push(game.verifyReplay(stage, readFileSync(replay)));
  } catch (error) {
    // After a panic, the program cannot be trusted with another replay.
    fail(`${replay}: ${error}`);
  }
}
// A module of the page may hold a channel or a timer open, which would keep Node running.
process.stdout.write(`${JSON.stringify(reasons)}\n`, () => process.exit(0));
