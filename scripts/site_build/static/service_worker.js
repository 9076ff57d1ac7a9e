// Answer from the network and keep a copy. With no network, answer with the copy.

// TypeScript can't load the types of both a page and a service worker.
const worker = /** @type {any} */ (self);
const SCOPE = worker.registration.scope;
// The build fills in its digest, so that one cache never mixes two versions of the site.
const CACHE_NAME = `${SCOPE} BUILD_DIGEST`;

/** @param {Request} request */
async function fetchWithCache(request) {
  const cache = await caches.open(CACHE_NAME);
  try {
    const response = await fetch(request);
    // A full disk must not fail the request.
    if (response.status === 200) cache.put(request, response.clone()).catch(() => {});
    return response;
  } catch {
    return (await cache.match(request, { ignoreSearch: true })) ?? Response.error();
  }
}

/** @param {string[]} urls */
async function saveUrls(urls) {
  const cache = await caches.open(CACHE_NAME);
  for (const url of urls.filter((url) => url.startsWith(SCOPE))) {
    if (!(await cache.match(url))) await cache.add(new Request(url, { priority: "low" }));
  }
}

async function deleteOldCaches() {
  for (const name of await caches.keys()) {
    if (name.startsWith(`${SCOPE} `) && name !== CACHE_NAME) await caches.delete(name);
  }
}

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", (event) => {
  event.waitUntil(Promise.all([deleteOldCaches(), worker.clients.claim()]));
});
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method === "GET" && request.url.startsWith(SCOPE)) {
    event.respondWith(fetchWithCache(request));
  }
});
worker.addEventListener("message", (event) => {
  const createReply = (/** @type {boolean} */ isSaved) => () => event.ports[0].postMessage(isSaved);
  event.waitUntil(saveUrls(event.data).then(createReply(true), createReply(false)));
});
