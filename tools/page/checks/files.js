// Saves and other files, coming and going.

import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

import { LAPTOP } from "../playing/browser.js";
import { FIRST_STAGE, LANE, desktop, winByKeys } from "../playing/runs.js";
import { Tab } from "../playing/tab.js";
import { check } from "../playing/visit.js";

const REPLAY = fileURLToPath(new URL("../../../stages/1-breakfast/crumb-trail.replay", import.meta.url));

/**
 * Writes a stage, and has the desktop game pack it.
 * @param {string} folder
 */
function makePack(folder) {
  const stage = path.join(folder, "lane.toml");
  const pack = path.join(folder, "lane.tiltpack");
  writeFileSync(stage, LANE);
  desktop(["pack", stage, "-o", pack], folder);
  return { stage, pack };
}

check("a link opens a replay or a pack, and a drop opens a stage", LAPTOP, async ({ tab, address, site }) => {
  copyFileSync(REPLAY, path.join(site, "run.replay"));
  const { stage } = makePack(site);
  await tab.open(address, { replay: "run.replay" });
  await tab.screen("ReplayViewer");
  await tab.open(address, { pack: "lane.tiltpack" });
  await tab.screen("StageSelect");
  await tab.find(/^lane$/i);

  await tab.page.evaluate(
    (text) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], "dropped.toml"));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    },
    readFileSync(stage, "utf8"),
  );
  await tab.event("go");
});

check("two tabs keep both their records, which go to the desktop and back", LAPTOP, async (visit) => {
  const { tab, profile, address, scratch } = visit;
  const { stage } = makePack(scratch);
  const other = new Tab(await profile.newPage());
  await other.open(address);
  await tab.open(address, { stage: FIRST_STAGE });
  await winByKeys(tab);
  await tab.find("Next stage");
  await tab.page.goto("about:blank");

  // This tab began before that record was set.
  await other.click("Files");
  const [chooser] = await Promise.all([other.page.waitForEvent("filechooser"), other.click("Open a file")]);
  await chooser.setFiles(stage);
  await winByKeys(other);
  await other.find("Download");
  await other.page.close();

  await tab.open(address);
  await tab.click("Files");
  const exported = await tab.download(scratch, () => tab.click("Export saves"));
  const home = path.join(scratch, "home");
  desktop(["saves", "import", exported], home);
  const records = readFileSync(path.join(home, "records.json"), "utf8");
  assert.match(records, /pass-the-butter/);
  assert.match(records, /lane/i);

  const returning = path.join(scratch, "back.tiltsaves");
  desktop(["saves", "export", returning], home);
  await tab.page.goto(`${address}manifest.json`);
  await tab.page.evaluate(() => new Promise((done) => (indexedDB.deleteDatabase("tiltway").onsuccess = done)));
  await tab.open(address);
  await tab.find(/^0 of 100$/);
  await tab.click("Files");
  const [importer] = await Promise.all([tab.page.waitForEvent("filechooser"), tab.click("Import saves")]);
  await importer.setFiles(returning);
  await tab.press("Escape");
  await tab.find(/^1 of 100$/);
  assert.deepEqual(other.errors, []);
});
