// Files that go out.

import { showNotice } from "./notice.js";

/** How long a download's address lasts, in milliseconds. Safari reads it only once the player has agreed. */
const DOWNLOAD_LIFETIME = 5 * 60_000;

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes A view of the game's memory, which lasts only for this call.
 */
export function downloadFile(name, bytes) {
  // With any other type, some browsers add an extension of their own.
  const blob = new Blob([bytes], { type: "application/octet-stream" });
  const start = () => {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(blob);
    link.download = name;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_LIFETIME);
  };
  const hasGesture = navigator.userActivation?.isActive;
  start();
  // A browser may silently block a download that no gesture asked for.
  if (!hasGesture) {
    showNotice("download", `Downloading ${name}.`, [{ label: "Download again", act: start }]);
  }
}
