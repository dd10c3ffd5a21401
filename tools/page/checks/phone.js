// Playing by touch and by tilt.

import { PHONE_SIDEWAYS, PHONE_UPRIGHT } from "../playing/browser.js";
import { goal } from "../playing/runs.js";
import { Thumb } from "../playing/thumb.js";
import { check } from "../playing/visit.js";

check("a stage is won by touch", PHONE_UPRIGHT, async ({ tab, address }) => {
  const thumb = await Thumb.on(tab);
  await tab.open(address);
  await tab.tap("Time trial");
  await tab.screen("StageSelect");
  await tab.tap("Pass the Butter");
  await tab.event("go");
  await thumb.pushUp(120, 700);
  await tab.photograph("phone-touch");
  await goal(tab);
  await thumb.lift();
  await tab.find("Next stage");
  await tab.photograph("phone-results");
});

check("another stage is won by tilt", PHONE_SIDEWAYS, async ({ tab, profile, address }) => {
  const device = await profile.newCDPSession(tab.page);
  /** @param {number} raised How far the picture is raised towards the player, in degrees. */
  async function hold(raised) {
    // The top of the case is at the player's left.
    await device.send("DeviceOrientation.setDeviceOrientationOverride", { alpha: 0, beta: 0, gamma: -raised });
    await tab.frames(3);
  }
  await tab.open(address, { stage: "breakfast/pass-the-butter" });
  await hold(60);
  await tab.event("go");
  await tab.page.touchscreen.tap(420, 250);
  await tab.frames(3);
  // The button that pauses is in the top right corner.
  await tab.page.touchscreen.tap(812, 30);
  await tab.tap("Tilt to steer");
  await tab.tap("Resume");
  await hold(40);
  await tab.page.touchscreen.tap(420, 250);
  await tab.frames(3);
  await hold(15);
  await tab.photograph("phone-tilt");
  await goal(tab);
});
