// The service worker. It keeps one whole version of the site, so that it works offline and never mixes two.
// Each file is kept under its digest, so an update fetches only what has changed.

/** Filled in when the site is written. @type {Record<string, string>} */
const DIGESTS = {};

const worker = /** @type {any} */ (self);
const { scope } = worker.registration;
const opened = () => caches.open(`affray ${scope}`);
const keyOf = (name) => `${scope}${name}?${encodeURIComponent(DIGESTS[name])}`;

async function keep(name) {
  const cache = await opened();
  if (await cache.match(keyOf(name))) return;
  // Some hosts add to a page, so only the rest can be checked.
  const integrity = name.endsWith(".html") ? "" : `sha256-${DIGESTS[name]}`;
  const fetched = await fetch(scope + name, { cache: "no-cache", integrity });
  if (!fetched.ok) throw new Error(`${name} is missing from the site.`);
  // A new response, since one that was redirected cannot answer for a page.
  const headers = { "Content-Type": fetched.headers.get("Content-Type") ?? "" };
  await cache.put(keyOf(name), new Response(await fetched.blob(), { headers }));
}

async function dropOlder() {
  const [cache, wanted] = [await opened(), new Set(Object.keys(DIGESTS).map(keyOf))];
  for (const { url } of await cache.keys()) if (!wanted.has(url)) await cache.delete(url);
  await worker.clients.claim();
}

worker.oninstall = (event) => event.waitUntil(Promise.all(Object.keys(DIGESTS).map(keep)));
worker.onactivate = (event) => event.waitUntil(dropOlder());
worker.onmessage = () => worker.skipWaiting();

worker.onfetch = (event) => {
  const path = event.request.url.slice(scope.length).split(/[?#]/)[0];
  // Some hosts drop a page's ending.
  const name = [path, `${path}.html`, `${path}index.html`].find((each) => Object.hasOwn(DIGESTS, each));
  if (!name || !event.request.url.startsWith(scope)) return;
  event.respondWith(opened().then(async (cache) => (await cache.match(keyOf(name))) ?? fetch(event.request)));
};
