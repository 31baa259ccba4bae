// The service worker, which keeps the site for use offline. The build writes the files' hashes above this line.

/* global HASHES */

const worker = /** @type {any} */ (self);
const SITE = worker.registration.scope;
/** @type {Record<string, string>} */
// @ts-expect-error The build declares it.
const hashes = HASHES;

const shelf = () => caches.open(`candor ${SITE}`);
/** @type {(name: string) => string} A file is kept under its hash, so a new version fetches only what has changed. */
const keyOf = (name) => `${SITE}${name}?${encodeURIComponent(hashes[name])}`;

/** @param {string} name */
async function keep(name) {
  const [cache, address] = [await shelf(), SITE + (name === "index.html" ? "" : name)];
  if (await cache.match(keyOf(name))) return;
  // The page has just fetched most files, and the hash tells whether that copy is this version's.
  const response = await fetch(address, { cache: "force-cache", integrity: hashes[name] })
    .catch(() => fetch(SITE + name, { cache: "reload", integrity: hashes[name] }));
  // A browser refuses to open a page from a response that was redirected.
  await cache.put(keyOf(name), new Response(response.body, response));
}

async function dropOlderVersions() {
  const [cache, own] = [await shelf(), new Set(Object.keys(hashes).map(keyOf))];
  await Promise.all((await cache.keys()).filter(({ url }) => !own.has(url)).map((request) => cache.delete(request)));
  await worker.clients.claim();
}

worker.oninstall = (/** @type {any} */ event) => event.waitUntil(Promise.all(Object.keys(hashes).map(keep)));
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(dropOlderVersions());
worker.onfetch = (/** @type {any} */ event) => {
  const { origin, pathname } = new URL(event.request.url);
  const name = (origin + pathname).slice(SITE.length) || "index.html";
  if (!event.request.url.startsWith(SITE) || !Object.hasOwn(hashes, name)) return;
  event.respondWith(shelf().then(async (cache) => (await cache.match(keyOf(name))) ?? fetch(event.request)));
};
