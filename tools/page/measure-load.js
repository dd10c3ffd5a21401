// node measure-load.js SITE_FOLDER: times first visits over a connection of 20 Mbit/s.

import { LAPTOP, launch } from "./playing/browser.js";
import { Tab } from "./playing/tab.js";
import { serve } from "./site/serve.js";

const VISITS = 3;
/** The latency is in milliseconds, and the throughputs in bytes a second. */
const CONNECTION = { offline: false, latency: 20, downloadThroughput: 20e6 / 8, uploadThroughput: 5e6 / 8 };

const { address, server } = await serve(process.argv[2], 0);
for (let visit = 0; visit < VISITS; visit++) {
  const browser = await launch();
  const tab = new Tab(await browser.newPage(LAPTOP));
  const network = await tab.page.context().newCDPSession(tab.page);
  await network.send("Network.enable");
  await network.send("Network.emulateNetworkConditions", CONNECTION);
  await tab.open(address);
  const figures = await tab.page.evaluate(() => {
    const files = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType("resource"));
    const program = files.find(({ name }) => name.endsWith(".wasm"));
    const seconds = (/** @type {number | undefined} */ milliseconds) => Math.round(Number(milliseconds) / 10) / 100;
    return {
      download_seconds: seconds(program?.responseEnd),
      title_seconds: seconds(performance.getEntriesByName("shown")[0].startTime),
    };
  });
  console.log(JSON.stringify(figures));
  await browser.close();
}
server.close();
