// Gives each check a new, empty profile and a server of its own, and holds it to what is true of every visit.

import assert from "node:assert/strict";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";

import { serve } from "../site/serve.js";
import { launch } from "./browser.js";
import { Tab } from "./tab.js";

export const [SITE, DESKTOP_BINARY] = process.argv.slice(2);

/**
 * @typedef {object} Visit
 * @property {Tab} tab It is blank until it is opened.
 * @property {import("playwright-core").BrowserContext} profile
 * @property {string} address
 * @property {string} site A copy of the site, which the check may change.
 * @property {string} scratch A folder for downloads.
 * @property {() => void} stopServer
 */

/**
 * @param {string} name
 * @param {import("playwright-core").BrowserContextOptions & { flags?: string[] }} device
 * @param {(visit: Visit) => Promise<void>} play
 */
export function check(name, { flags, ...device }, play) {
  test(name, async (context) => {
    const scratch = mkdtempSync(path.join(tmpdir(), "tiltway-"));
    context.after(() => rmSync(scratch, { recursive: true }));
    // A host may serve the site from any folder.
    const site = path.join(scratch, "games", "tiltway");
    cpSync(SITE, site, { recursive: true });
    const { address: host, server } = await serve(scratch, 0);
    const stopServer = () => server.close().closeAllConnections();
    context.after(stopServer);
    const browser = await launch(flags);
    context.after(() => browser.close());

    const profile = await browser.newContext(device);
    /** @type {string[]} */
    const requests = [];
    profile.on("request", (request) => requests.push(request.url()));
    const tab = new Tab(await profile.newPage());
    await play({ tab, profile, address: `${host}games/tiltway/`, site, scratch, stopServer });

    const elsewhere = requests.filter((request) => !request.replace("blob:", "").startsWith(host));
    assert.deepEqual(elsewhere, [], "the page asked another host");
    assert.deepEqual(tab.errors, []);
  });
}
