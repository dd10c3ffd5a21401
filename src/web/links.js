// What the page's address asks for: `?stage=ID`, `?pack=ADDRESS` and `?replay=ADDRESS`.

import { hideNotice, showNotice } from "./notice.js";
import { readWithin } from "./reading.js";

/** @typedef {{ name: string, bytes: Uint8Array }} ArrivedFile */
/** @typedef {{ files: ArrivedFile[], stage?: string }} Arrival Files that came together, and a linked stage's id. */
/** @typedef {{ kind: string, url: URL, name: string }} LinkedFile */

/** The extension of each kind of file that a link may name. */
const EXTENSIONS = { pack: "tiltpack", replay: "replay" };
const LONGEST_NAME = 80;
const TOPIC = "link";

/** Its message is meant for the player. */
class LinkError extends Error {}

/**
 * Fetches what the link names. It asks the player before it asks another host.
 * @param {(name: string) => number} sizeLimit The most bytes that a file of this name may have.
 * @param {(arrival: Arrival) => void} deliver
 */
export function followLink(sizeLimit, deliver) {
  const query = new URLSearchParams(location.search);
  const stage = query.get("stage") ?? undefined;
  /** @type {LinkedFile[]} */
  const linked = [];
  for (const [kind, extension] of Object.entries(EXTENSIONS)) {
    const address = query.get(kind);
    if (address === null) {
      continue;
    }
    const url = webAddress(address);
    if (!url) {
      showNotice(TOPIC, `This link's ${kind} needs an http or https address, with no password in it.`);
      return;
    }
    linked.push({ kind, url, name: `${stemOf(url)}.${extension}` });
  }

  const fetchAll = async () => {
    try {
      const files = [];
      for (const file of linked) {
        showNotice(TOPIC, `Fetching the ${file.kind}…`);
        files.push({ name: file.name, bytes: await fetchFile(file, sizeLimit(file.name)) });
      }
      hideNotice(TOPIC);
      forgetLink();
      deliver({ files, stage });
    } catch (error) {
      const words = error instanceof LinkError ? error.message : `The link cannot be opened: ${error}`;
      showNotice(TOPIC, words, [{ label: "Try again", act: fetchAll }]);
    }
  };

  const elsewhere = linked.filter(({ url }) => url.origin !== location.origin);
  if (elsewhere.length > 0) {
    const what = elsewhere.map(({ kind, url }) => `a ${kind} from ${url.host}`).join(" and ");
    const words = `This link opens ${what}. That is another site, which will see your internet address.`;
    showNotice(TOPIC, words, [{ label: "Fetch it", act: fetchAll }]);
  } else if (linked.length > 0 || stage !== undefined) {
    fetchAll();
  }
}

/** A reload then opens the title, even if what the link opened has crashed the game. */
function forgetLink() {
  const address = new URL(location.href);
  for (const name of ["stage", ...Object.keys(EXTENSIONS)]) {
    address.searchParams.delete(name);
  }
  history.replaceState(null, "", address);
}

/** @param {number} bytes */
export function megabytes(bytes) {
  return `${bytes / 2 ** 20} MB`;
}

/**
 * @param {string} address It may be relative to the page.
 * @returns {URL | undefined}
 */
function webAddress(address) {
  try {
    const url = new URL(address, location.href);
    const isWeb = url.protocol === "http:" || url.protocol === "https:";
    return address && isWeb && !url.username && !url.password ? url : undefined;
  } catch {
    return undefined;
  }
}

/**
 * A plain name for the file, without its extension.
 * @param {URL} url
 */
function stemOf(url) {
  const name = url.pathname.split("/").at(-1) ?? "";
  const stem = name.replace(/\.[^.]*$/, "").replace(/(%[0-9a-f]{2}|[^\w-])+/gi, "-");
  return stem.slice(0, LONGEST_NAME) || "linked";
}

/**
 * @param {LinkedFile} file
 * @param {number} limit In bytes.
 */
async function fetchFile({ kind, url }, limit) {
  const isOurs = url.origin === location.origin;
  const stop = new AbortController();
  try {
    const response = await fetch(url, {
      // This mode also refuses a redirect to another host, which the player has not agreed to.
      mode: isOurs ? "same-origin" : "cors",
      credentials: "omit",
      referrerPolicy: "no-referrer",
      signal: stop.signal,
    });
    if (response.status === 404) {
      throw new LinkError(`${url.host} has no ${kind} at that address.`);
    }
    if (!response.ok) {
      throw new LinkError(`${url.host} did not give the ${kind}: error ${response.status}.`);
    }
    const bytes = await readWithin(response, limit);
    if (!bytes) {
      throw new LinkError(`The ${kind} is past the size limit of ${megabytes(limit)}.`);
    }
    return bytes;
  } catch (error) {
    stop.abort();
    if (error instanceof LinkError) {
      throw error;
    }
    throw new LinkError(`The ${kind} could not be fetched. ${likelyCause(url)}`);
  }
}

/**
 * A browser does not tell a page why a fetch failed.
 * @param {URL} url
 */
function likelyCause(url) {
  if (!navigator.onLine) {
    return "You are offline.";
  }
  if (url.origin === location.origin) {
    return "This site did not answer, or it pointed to another.";
  }
  if (url.protocol === "http:" && location.protocol === "https:") {
    return "Its address must begin with https.";
  }
  const advice = "You can download the file yourself, and open it from Files.";
  return `${url.host} did not answer, or does not let other sites read its files. ${advice}`;
}
