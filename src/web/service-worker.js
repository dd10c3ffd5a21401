// Serves the site from a cache, so that the game starts at once and works offline. tools/web fills in the two names.

const VERSION = "$version";
const FILES = "$files".split(" ");

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const scope = worker.registration.scope;
/** Other sites may share this one's host. */
const PREFIX = "tiltway " + scope + " ";
const CACHE = PREFIX + VERSION;

async function install() {
  const page = await fetch(scope, { cache: "reload" });
  // A host may be part of the way through an upload. The browser tries again at the next visit.
  if (!(await page.clone().text()).includes(VERSION)) {
    throw new Error("the page is of another version");
  }
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES);
  await cache.put(scope, page);
}

async function activate() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  // A tab that is still open runs the latest of them.
  for (const name of older.slice(0, -1)) {
    await caches.delete(name);
  }
  await worker.clients.claim();
}

/** @param {Request} request */
async function respond(request) {
  const address = new URL(request.url);
  const file = address.origin + address.pathname;
  const key = file === scope + "index.html" ? scope : file;
  const current = await caches.match(key, { cacheName: CACHE, ignoreVary: true });
  return current ?? (await caches.match(key, { ignoreVary: true })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("message", () => worker.skipWaiting());
worker.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(scope)) {
    event.respondWith(respond(event.request));
  }
});
