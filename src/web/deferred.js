// Fetches a picture or a proof of a built-in stage. The game looks at it in each frame.

/**
 * The proofs of each folder, in Base64 by their names. They come as one file, since some hosts limit a site's files.
 * @type {Map<string, Record<string, string>>}
 */
const proofsByFolder = new Map();

/** @param {string} path */
async function fetchFromStages(path) {
  const response = await fetch(new URL(`stages/${path}`, import.meta.url));
  if (!response.ok) {
    throw new Error(`${path} could not be fetched: ${response.status}`);
  }
  return response;
}

/** @param {string} path */
async function fetchPicture(path) {
  const response = await fetchFromStages(path);
  return new Uint8Array(await response.arrayBuffer());
}

/** @param {string} path */
async function fetchProof(path) {
  const [folder, name] = path.split("/");
  const proofs = proofsByFolder.get(folder) ?? (await (await fetchFromStages(`${folder}/proofs.json`)).json());
  proofsByFolder.set(folder, proofs);
  return Uint8Array.from(atob(proofs[name]), (character) => character.charCodeAt(0));
}

export class DeferredFetch {
  isOver = false;
  /**
   * There are none if the fetch failed.
   * @type {Uint8Array | undefined}
   */
  bytes;

  /** @param {string} path Such as `1-breakfast/apple-peel.jpg`. */
  constructor(path) {
    const fetched = path.endsWith(".replay") ? fetchProof(path) : fetchPicture(path);
    fetched
      .then((bytes) => (this.bytes = bytes))
      .catch(console.warn)
      .finally(() => (this.isOver = true));
  }
}
