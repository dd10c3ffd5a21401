// One request to a Tiltway server. The game looks at it in each frame.

import { readWithin } from "./reading.js";

/** A server marks the page as it hands it out. A file host does not. */
export function offeredAddress() {
  return document.querySelector('meta[name="tiltway-server"]') ? location.origin : undefined;
}

export class ServerRequest {
  isOver = false;
  status = 0;
  /**
   * There are none if no answer came.
   * @type {Uint8Array | undefined}
   */
  bytes;
  /** Why no answer came. */
  failure = "";

  /**
   * @param {string} method
   * @param {string} url
   * @param {string} headers A list of pairs, in JSON.
   * @param {Uint8Array<ArrayBuffer>} body
   * @param {number} seconds
   * @param {number} mostBytes
   */
  constructor(method, url, headers, body, seconds, mostBytes) {
    const fetched = fetch(url, {
      method,
      headers: JSON.parse(headers),
      body: body.length > 0 ? body : undefined,
      credentials: "omit",
      redirect: "error",
      referrerPolicy: "no-referrer",
      signal: AbortSignal.timeout(seconds * 1000),
    });
    fetched
      .then(async (response) => {
        this.status = response.status;
        this.bytes = await readWithin(response, mostBytes);
        this.failure = this.bytes ? "" : "its answer is too large";
      })
      .catch((error) => (this.failure = likelyCause(error, url)))
      .finally(() => (this.isOver = true));
  }
}

/**
 * A browser does not tell a page why a fetch failed.
 * @param {Error} error
 * @param {string} url
 */
function likelyCause(error, url) {
  if (error.name === "TimeoutError") {
    return "it took too long";
  }
  if (url.startsWith("http:") && location.protocol === "https:") {
    return "its address must begin with https";
  }
  return navigator.onLine ? "it cannot be reached" : "you are offline";
}
