// The site as a Tiltway server hands it out.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";

import { LAPTOP, PHONE_UPRIGHT, launch } from "../playing/browser.js";
import { LANE, desktop, winByKeys } from "../playing/runs.js";
import { Tab } from "../playing/tab.js";
import { DESKTOP_BINARY, SITE } from "../playing/visit.js";

/**
 * Starts a server whose catalogue has one stage, and a browser.
 * @param {import("node:test").TestContext} context
 */
async function setUp(context) {
  const home = mkdtempSync(path.join(tmpdir(), "tiltway-"));
  const options = ["--listen", "127.0.0.1:0", "--site", SITE, "--seconds", "900", "--json"];
  const env = { ...process.env, TILTWAY_HOME: home };
  const server = spawn(DESKTOP_BINARY, ["serve", ...options], { env, stdio: ["ignore", "pipe", "ignore"] });
  context.after(async () => {
    server.kill("SIGKILL");
    await once(server, "exit");
    rmSync(home, { recursive: true });
  });
  const [line] = await once(createInterface(server.stdout), "line");
  const { url } = JSON.parse(line);

  const [stage, proof, pack] = ["toml", "replay", "tiltpack"].map((ending) => path.join(home, `lane.${ending}`));
  writeFileSync(stage, LANE);
  desktop(["run", stage, "--camera", "--tilt=0,1", "-o", proof], home);
  desktop(["pack", stage, "-o", pack], home);
  const link = desktop(["publish", pack, "--server", url], home).url;
  const browser = await launch();
  context.after(() => browser.close());
  return { url, link, browser, submitProof: () => desktop(["submit", proof, "--server", url], home) };
}

/**
 * Follows a page's link into the game, as a script that reads the screen.
 * @param {Tab} tab
 * @param {string} label
 */
async function followIntoGame(tab, label) {
  const link = tab.page.getByRole("main").getByRole("link", { name: label, exact: true });
  await link.evaluate((element) => element.setAttribute("href", `${element.getAttribute("href")}&script`));
  await link.click();
}

test("a catalogue link plays, the game asks before it sends, and the run is ranked and watched", async (context) => {
  const { url, link, browser } = await setUp(context);
  const profile = await browser.newContext(LAPTOP);
  /** @type {string[]} */
  const requests = [];
  profile.on("request", (request) => requests.push(request.url()));
  const tab = new Tab(await profile.newPage());
  await tab.page.goto(link);
  await followIntoGame(tab, "Play");
  const time = await winByKeys(tab);

  await tab.click("Join the board");
  await tab.photograph("invitation");
  const asked = requests.filter((request) => request.includes("/api/") && !/\/(downloads|pictures)\//.test(request));
  assert.deepEqual(asked, [], "the game used the server before the player agreed");
  await tab.click("Join");
  await tab.screen("Prompt");
  await tab.page.keyboard.type("Simulated <b>");
  await tab.press("Enter");
  await tab.find("1 of 1");
  await tab.photograph("ranked");

  await tab.page.goto(link);
  await tab.page.getByRole("link", { name: "Lane" }).click();
  await tab.page.getByRole("link", { name: "Simulated <b>" }).waitFor();
  await tab.page.getByRole("link", { name: time?.toFixed(3) }).waitFor();
  await followIntoGame(tab, "Watch");
  await tab.screen("ReplayViewer");
  assert.deepEqual(tab.errors, []);
  const elsewhere = requests.filter((request) => !request.replace("blob:", "").startsWith(url));
  assert.deepEqual(elsewhere, [], "the page asked another host");
});

test("the server's pages fit a phone", async (context) => {
  const { url, link, browser, submitProof } = await setUp(context);
  const { digest, run } = submitProof();
  const { player } = await (await fetch(`${url}/api/runs/${run}`)).json();
  const tab = new Tab(await browser.newPage(PHONE_UPRIGHT));
  const pages = {
    home: url,
    stages: `${url}/stages`,
    catalogue: `${url}/packs`,
    pack: link,
    board: `${url}/boards/${digest}?class=simulated`,
    run: `${url}/runs/${run}`,
    player: `${url}/players/${player}`,
  };
  for (const [name, address] of Object.entries(pages)) {
    const response = await tab.page.goto(address);
    assert.equal(response?.status(), 200, name);
    await tab.photograph(`page-${name}`);
    const width = await tab.page.evaluate(() => document.documentElement.scrollWidth);
    assert.equal(width, PHONE_UPRIGHT.viewport.width, name);
  }
});
