// Reads an answer from another computer, within a limit of size.

/**
 * Gives nothing, and stops the download, as soon as the body is known to be past the limit.
 * @param {Response} response
 * @param {number} limit In bytes.
 */
export async function readWithin(response, limit) {
  const reader = response.body?.getReader();
  const claimedSize = Number(response.headers.get("Content-Length"));
  const chunks = [];
  // The header may be missing, or count the bytes before they are inflated.
  let size = 0;
  while (reader) {
    if (Math.max(claimedSize, size) > limit) {
      await reader.cancel();
      return undefined;
    }
    const { done, value } = await reader.read();
    if (done) {
      break;
    }
    size += value.length;
    chunks.push(value);
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}
