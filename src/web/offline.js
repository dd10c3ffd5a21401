// Has the service worker keep the game for playing offline, and offers each new version.

import { showNotice } from "./notice.js";

let hasBegun = false;

export function workOffline() {
  if (hasBegun) {
    return;
  }
  hasBegun = true;
  // A page that is served by plain HTTP from another computer has no service worker, and plays online only.
  navigator.serviceWorker?.register("service-worker.js").then(watchForVersions, console.warn);
}

/** @param {ServiceWorkerRegistration} registration */
function watchForVersions(registration) {
  function offerWaitingVersion() {
    const waiting = registration.waiting;
    // The first version waits for a moment too, but replaces none.
    if (waiting && registration.active) {
      showNotice("version", "A new version of Tiltway is ready.", [{ label: "Reload", act: () => switchTo(waiting) }]);
    }
  }
  function watchInstalling() {
    registration.installing?.addEventListener("statechange", offerWaitingVersion);
  }
  offerWaitingVersion();
  watchInstalling();
  registration.addEventListener("updatefound", watchInstalling);
  // An installed app may stay open for weeks.
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden && navigator.onLine) {
      registration.update().catch(console.warn);
    }
  });
}

/** @param {ServiceWorker} version */
function switchTo(version) {
  // Another tab may have switched already.
  if (version.state !== "installed") {
    location.reload();
    return;
  }
  version.addEventListener("statechange", () => location.reload());
  version.postMessage("activate");
}
