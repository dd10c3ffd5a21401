// Playing by keys and mouse, online and offline.

import assert from "node:assert/strict";

import { LAPTOP } from "../playing/browser.js";
import { FIRST_STAGE, desktop, winByKeys } from "../playing/runs.js";
import { Tab } from "../playing/tab.js";
import { check } from "../playing/visit.js";

/** The run's clock, once a tick has passed. The event "go" comes before the first tick. */
const RUNNING_CLOCK = /^(?!00\.000)\d\d\.\d{3}$/;

/**
 * From the title: wins the first stage, downloads the replay for the desktop to verify, and reloads.
 * @param {import("../playing/visit.js").Visit} visit
 */
async function winAndReload({ tab, address, scratch }) {
  await tab.find(/^0 of 100$/);
  await tab.press("Enter");
  await tab.screen("StageSelect");
  await tab.press("Enter");
  const time = await winByKeys(tab);
  const replay = await tab.download(scratch, () => tab.click("Download"));
  await tab.photograph("laptop-results");
  assert.equal(desktop(["verify", replay], scratch).time, time);

  await tab.open(address);
  await tab.find(/^1 of 100$/);
  await tab.photograph("laptop-title");
}

check("a stage is won by keys, its record is kept, and the desktop verifies its replay", LAPTOP, async (visit) => {
  await visit.tab.open(visit.address);
  await winAndReload(visit);
});

check("all that works with the network off", LAPTOP, async (visit) => {
  await visit.tab.open(visit.address);
  await visit.tab.page.waitForFunction(() => navigator.serviceWorker.controller !== null);
  visit.stopServer();
  await visit.profile.setOffline(true);
  await visit.tab.open(visit.address);
  await winAndReload(visit);
});

check("a hidden tab pauses, and F8 downloads a report of the run", LAPTOP, async ({ tab, address, scratch }) => {
  await tab.open(address, { stage: FIRST_STAGE });
  await tab.event("go");
  await tab.find(RUNNING_CLOCK);
  await tab.photograph("laptop-at-rest");
  await tab.setHidden(true);
  await tab.setHidden(false);
  await tab.find("Paused");
  const clock = await tab.find(RUNNING_CLOCK);
  await tab.press("F8");
  await tab.screen("Report");
  const report = await tab.download(scratch, () => tab.press("Enter"));
  const { time } = desktop(["verify", report], scratch);
  assert.equal(time.toFixed(3), Number(clock.text).toFixed(3));
});

check("an arcade try outlasts a tab that is closed while hidden", LAPTOP, async ({ tab, profile, address }) => {
  await tab.open(address);
  await tab.click("Arcade");
  await tab.click("Beginner");
  await tab.click("Play");
  await tab.event("go");
  await tab.frames(5);
  // A hidden page gets no frames.
  await tab.page.evaluate(() => Object.assign(window, { requestAnimationFrame: () => 0 }));
  await tab.page.waitForTimeout(2000);
  await tab.setHidden(true);
  await tab.page.waitForTimeout(2000);
  await tab.page.close();

  const later = new Tab(await profile.newPage());
  await later.open(address);
  await later.click("Arcade");
  await later.click("Beginner");
  await later.click("Resume");
  await later.event("go");
  const heart = await later.find("♥");
  const beside = (await later.texts()).filter(
    ({ x, y }) => x > heart.x && x < heart.x + 40 && Math.abs(y - heart.y) < 5,
  );
  assert.equal(beside[0].text, "3");
});

check("sound starts at the first press", LAPTOP, async ({ tab, address }) => {
  await tab.page.addInitScript(() => {
    const Context = AudioContext;
    window.AudioContext = class extends Context {
      constructor(/** @type {AudioContextOptions=} */ options) {
        super(options);
        document.documentElement.dataset.sound = "begun";
      }
    };
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function () {
      const isAudible = this.buffer?.getChannelData(1).some((sample) => Math.abs(sample) > 0.1);
      if (isAudible && this.context.state === "running" && Number(this.buffer?.duration) > 20) {
        document.documentElement.dataset.music = "playing";
      }
      start.call(this);
    };
  });
  await tab.open(address);
  assert.equal(await tab.page.getAttribute("html", "data-sound"), null);
  await tab.press("ArrowDown");
  await tab.page.waitForSelector("html[data-music]", { state: "attached" });
});
