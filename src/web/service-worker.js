// Serves the site from a cache, so that the game starts at once and works offline. tools/web fills in the two names.

const VERSION = "$version";
const FILES = "$files".split(" ");

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const scope = worker.registration.scope;
/** Other sites may share this one's host. */
const PREFIX = "tiltway " + scope + " ";
const CACHE = PREFIX + VERSION;
const PAGE = scope + "index.html";
/** An entry that marks a cache whose version has been run. */
const ACTIVATED = scope + "activated";

async function install() {
  const response = await fetch(PAGE, { cache: "reload" });
  const page = await response.text();
  // A host may be part of the way through an upload. The browser tries again at the next visit.
  if (!page.includes(VERSION)) {
    throw new Error("the page is of another version");
  }
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES);
  // Some hosts redirect to the folder's address, and a browser opens no cached answer that was redirected.
  await cache.put(PAGE, new Response(page, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
}

async function activate() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  // A tab that is still open runs the latest version that was activated.
  let inUse = "";
  for (const name of older) {
    if (await caches.match(ACTIVATED, { cacheName: name })) {
      inUse = name;
    }
  }
  for (const name of older.filter((name) => name !== inUse)) {
    await caches.delete(name);
  }
  const cache = await caches.open(CACHE);
  await cache.put(ACTIVATED, new Response());
  await worker.clients.claim();
}

/** @param {Request} request */
async function respond(request) {
  const address = new URL(request.url);
  const file = address.origin + address.pathname;
  const key = file === scope ? PAGE : file;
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
