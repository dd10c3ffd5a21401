// Fetches a picture or a proof of a built-in stage. The game looks at it in each frame.

/** The player's own ghost waits for the others, so a fetch that hangs must end. */
const PATIENCE_MILLISECONDS = 15_000;
const RETRY_MILLISECONDS = 5_000;

/**
 * The proofs of each folder, in Base64 by their paths. They come as one file, since some hosts limit a site's files.
 * @type {Map<string, Promise<Record<string, string>>>}
 */
const proofsByFolder = new Map();

/** @param {string} path */
async function fetchFromStages(path) {
  const signal = AbortSignal.timeout(PATIENCE_MILLISECONDS);
  const response = await fetch(new URL(`stages/${path}`, import.meta.url), { signal });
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

/** @param {string} folder */
async function fetchProofs(folder) {
  try {
    const response = await fetchFromStages(`${folder}/proofs.json`);
    return await response.json();
  } catch (error) {
    // The stage's other proofs fail at once, and a later stage tries again.
    setTimeout(() => proofsByFolder.delete(folder), RETRY_MILLISECONDS);
    throw error;
  }
}

/** @param {string} path */
async function fetchProof(path) {
  const folder = path.slice(0, path.lastIndexOf("/"));
  const fetched = proofsByFolder.get(folder) ?? fetchProofs(folder);
  proofsByFolder.set(folder, fetched);
  const proofs = await fetched;
  return Uint8Array.from(atob(proofs[path]), (character) => character.charCodeAt(0));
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
