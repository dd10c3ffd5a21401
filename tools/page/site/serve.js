// Serves a built site on this computer alone, as a file host that knows Brotli would.

import { createReadStream, existsSync, statSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".jpg": "image/jpeg",
  ".js": "text/javascript",
  ".json": "application/json",
  ".png": "image/png",
  ".txt": "text/plain; charset=utf-8",
  ".wasm": "application/wasm",
};

/**
 * The file that an address names, if it is in the folder.
 * @param {string} folder
 * @param {string} address
 */
function fileAt(folder, address) {
  try {
    const name = decodeURIComponent(new URL(address, "http://localhost").pathname);
    const file = path.join(folder, path.posix.normalize(name), name.endsWith("/") ? "index.html" : "");
    return file.startsWith(folder + path.sep) && statSync(file).isFile() ? file : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} folder
 * @param {number} port 0 takes any free one.
 * @returns {Promise<{ address: string, server: import("node:http").Server }>}
 */
export function serve(folder, port) {
  const server = createServer((request, response) => {
    const file = fileAt(path.resolve(folder), request.url ?? "/");
    if (file === undefined) {
      response.writeHead(404).end("Not found");
      return;
    }
    const sendsBrotli = /\bbr\b/.test(String(request.headers["accept-encoding"])) && existsSync(`${file}.br`);
    const sent = sendsBrotli ? `${file}.br` : file;
    const { size, mtimeMs } = statSync(sent);
    const tag = `"${size}-${mtimeMs}"`;
    response.setHeader("ETag", tag);
    response.setHeader("Cache-Control", "no-cache");
    response.setHeader("Vary", "Accept-Encoding");
    if (request.headers["if-none-match"] === tag) {
      response.writeHead(304).end();
      return;
    }
    response.setHeader("Content-Type", TYPES[path.extname(file)] ?? "application/octet-stream");
    response.setHeader("Content-Length", size);
    if (sendsBrotli) {
      response.setHeader("Content-Encoding", "br");
    }
    createReadStream(sent).pipe(response);
  });
  return new Promise((resolve, reject) => {
    server.on("error", reject);
    server.listen(port, "127.0.0.1", () => {
      const bound = /** @type {import("node:net").AddressInfo} */ (server.address());
      resolve({ address: `http://127.0.0.1:${bound.port}/`, server });
    });
  });
}
