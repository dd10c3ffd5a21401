// node show-site.js SITE_FOLDER PORT: what tools/web serve runs.

import { serve } from "./site/serve.js";

const IDLE_HOURS = 2;

const [folder, port] = process.argv.slice(2);
try {
  const { address, server } = await serve(folder, Number(port));
  const idle = setTimeout(() => process.exit(), IDLE_HOURS * 3_600_000);
  server.on("request", () => idle.refresh());
  console.log(`Open ${address} to play. This stops at Ctrl-C, or after ${IDLE_HOURS} hours with no request.`);
} catch (error) {
  console.error(`Cannot serve on port ${port}: ${error instanceof Error ? error.message : error}. See --port.`);
  process.exitCode = 1;
}
