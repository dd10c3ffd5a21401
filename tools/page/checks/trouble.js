// What the page does when the browser lets it down, and when the site changes.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";

import { LAPTOP } from "../playing/browser.js";
import { check } from "../playing/visit.js";

/**
 * Makes the game save something.
 * @param {import("../playing/tab.js").Tab} tab
 */
async function changeASetting(tab) {
  await tab.click("Settings");
  await tab.click("Hints");
  await tab.press("Escape");
}

check("a browser with no WebGL2 is told so", { flags: ["--disable-webgl2"] }, async ({ tab, address }) => {
  await tab.page.goto(address);
  await tab.page.getByText("Tiltway needs WebGL2").waitFor();
  await tab.photograph("no-webgl2");
});

check("refused storage and a lost graphics context are explained", LAPTOP, async ({ tab, address }) => {
  await tab.page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("refused", "SecurityError");
    };
  });
  await tab.open(address);
  await tab.page.getByText("does not let Tiltway store").waitFor();
  await tab.find("Time trial");
  await tab.photograph("storage-refused");
  assert.deepEqual(tab.errors, []);

  await tab.page.evaluate(() => {
    const context = document.querySelector("canvas")?.getContext("webgl2");
    context?.getExtension("WEBGL_lose_context")?.loseContext();
  });
  await tab.page.getByText("taken away the game's graphics").waitFor();
  await tab.photograph("context-lost");
  // The renderer may fail from here on.
  await tab.page.close();
  tab.errors = [];
});

check("full storage is explained, and the change is stored when there is room", LAPTOP, async (visit) => {
  const { tab, profile, address } = visit;
  const browser = await profile.newCDPSession(tab.page);
  const origin = new URL(address).origin;
  await browser.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
  await tab.open(address);
  await changeASetting(tab);
  const notice = tab.page.getByText("storage is full");
  await notice.waitFor();

  await browser.send("Storage.overrideQuotaForOrigin", { origin });
  await tab.page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await notice.waitFor({ state: "detached" });
});

check("the site can be installed, and picks up a new version", LAPTOP, async ({ tab, profile, address, site }) => {
  await tab.open(address);
  await tab.page.waitForFunction(() => navigator.serviceWorker.controller !== null);
  const browser = await profile.newCDPSession(tab.page);
  const { installabilityErrors } = await browser.send("Page.getInstallabilityErrors");
  // A profile that is made for a check counts as a private window.
  const obstacles = installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito");
  assert.deepEqual(obstacles, []);

  const [version] = readdirSync(site).filter((name) => /^[0-9a-f]{12}$/.test(name));
  renameSync(path.join(site, version), path.join(site, "next-version"));
  for (const name of ["index.html", "service-worker.js"]) {
    const file = path.join(site, name);
    writeFileSync(file, readFileSync(file, "utf8").replaceAll(version, "next-version"));
    rmSync(`${file}.br`);
  }
  await tab.open(address);
  await tab.page.getByText("A new version").waitFor();
  await tab.page.getByRole("button", { name: "Reload" }).click();
  await tab.page.waitForSelector('script[src="next-version/start.js"]', { state: "attached" });
  await tab.page.waitForSelector("#cover", { state: "hidden" });
});
