// Serves the site from the browser's cache, so that it works offline.
//
// The paths of the page's and the engine's files hold hashes of their content, and this script holds the index.html
// that names them. So a page only ever gets the files of its own release. A new release takes over once all that it
// needs has arrived, from the next page load on. Pages that are already open keep theirs.

/** Filled in by assemble.py: `page`, its `folder`, the `required` files with their hashes, and the `optional` ones. */
const RELEASE = {};

const ROOT = new URL(".", location.href).href;
const CACHE = `ur ${ROOT}`; // downloads.js writes to it too.

async function install() {
  const cache = await caches.open(CACHE);
  async function add([path, integrity]) {
    const hashed = path.includes("/"); // The manifest, its icons and the licences keep their names.
    if (!(hashed && (await cache.match(path)))) await cache.add(new Request(path, { integrity, cache: "no-cache" }));
  }
  await Promise.all(Object.entries(RELEASE.required).map(add));
  await skipWaiting();
}

/** Deletes the files of earlier releases, if the one open page is of this release and no later one is arriving. */
async function tidy(opened) {
  const pages = (await clients.matchAll({ includeUncontrolled: true })).filter(({ url }) => url.startsWith(ROOT));
  if (pages.length > 1 || !opened.startsWith(ROOT + RELEASE.folder) || registration.installing) return;
  const cache = await caches.open(CACHE);
  const wanted = [...Object.keys(RELEASE.required), ...RELEASE.optional].map((path) => ROOT + path);
  for (const { url } of await cache.keys()) if (!wanted.includes(url)) await cache.delete(url);
}

async function respond(request) {
  if ([ROOT, `${ROOT}index.html`].includes(request.url.split(/[?#]/)[0])) {
    return new Response(RELEASE.page, { headers: { "Content-Type": "text/html; charset=utf-8" } });
  }
  return (await caches.match(request, { cacheName: CACHE, ignoreVary: true })) ?? fetch(request);
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("message", (event) => event.waitUntil(tidy(event.data.opened)));
addEventListener("fetch", (event) => event.respondWith(respond(event.request)));
