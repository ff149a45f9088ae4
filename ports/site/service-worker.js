// Serves the site from the browser's cache, so that it works offline.
//
// The paths of the page's and the engine's files hold hashes of their content, and this script holds the index.html
// that names them. So a page only ever gets the files of its own release. Each release has its own cache, and takes over
// once all that it needs has arrived, from the next page load on. Pages that are already open keep theirs.

/** Filled in by assemble.py: `page`, its `folder`, and the `required` and `optional` files with their hashes. */
const RELEASE = {};

const ROOT = new URL(".", location.href).href;
const CACHE = `ur ${ROOT}${RELEASE.folder}`; // downloads.js writes to it too.

/** The names of every release's cache. Other apps may share the origin. */
const ourCaches = async () => (await caches.keys()).filter((name) => name.replace(/page-\w+\/$/, "") === `ur ${ROOT}`);

const pathsIn = async (name) => (await (await caches.open(name)).keys()).map(({ url }) => url.slice(ROOT.length));

async function missing(paths) {
  const kept = await pathsIn(CACHE);
  return paths.filter((path) => !kept.includes(path));
}

/** Stores each file, from another release's cache if it is unchanged. */
async function store(paths) {
  const cache = await caches.open(CACHE);
  async function add(path) {
    const hashed = path.includes("/"); // The manifest, its icons and the licences keep their names.
    const unchanged = hashed && (await caches.match(path));
    const integrity = RELEASE.required[path] ?? RELEASE.optional[path];
    await (unchanged ? cache.put(path, unchanged) : cache.add(new Request(path, { integrity, cache: "no-cache" })));
  }
  await Promise.all(paths.map(add));
}

/** An optional file that the visitor has from an earlier release is wanted in this one too. */
async function install() {
  const withoutHash = (path) => path.replace(/-\w+\.bin$/, "");
  const used = (await Promise.all((await ourCaches()).map(pathsIn))).flat().map(withoutHash);
  const wanted = Object.keys(RELEASE.optional).filter((path) => used.includes(withoutHash(path)));
  await store([...Object.keys(RELEASE.required), ...wanted]);
  await skipWaiting();
}

/** Deletes the other releases' caches, if the one open page is of this release and no later one is on its way. */
async function tidy(opened) {
  const others = (await ourCaches()).filter((name) => name !== CACHE);
  const pages = (await clients.matchAll({ includeUncontrolled: true })).filter(({ url }) => url.startsWith(ROOT));
  if (pages.length > 1 || !opened.startsWith(ROOT + RELEASE.folder)) return;
  if (!registration.installing && !registration.waiting) await Promise.all(others.map((name) => caches.delete(name)));
}

/** Each visit has lost files fetched again, and is told whether the site and its `net` are now stored. */
async function mend({ data: { opened, net }, ports: [reply] }) {
  try {
    await store(await missing([...Object.keys(RELEASE.required), ...(net in RELEASE.optional ? [net] : [])]));
    await tidy(opened);
    reply?.postMessage(true);
  } catch {
    reply?.postMessage(false);
  }
}

/** With files missing, the host's page comes first, since the host may no longer have this release. */
async function page(request) {
  const lost = await missing(Object.keys(RELEASE.required));
  const latest = lost.length > 0 ? await fetch(request).catch(() => null) : null;
  return latest?.ok ? latest : new Response(RELEASE.page, { headers: { "Content-Type": "text/html; charset=utf-8" } });
}

async function respond(request) {
  if ([ROOT, `${ROOT}index.html`].includes(request.url.split(/[?#]/)[0])) return page(request);
  const keptIn = (cacheName) => caches.match(request, { cacheName, ignoreVary: true });
  return (await keptIn(CACHE)) ?? (await keptIn(undefined)) ?? fetch(request);
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("message", (event) => event.waitUntil(mend(event)));
addEventListener("fetch", (event) => event.respondWith(respond(event.request)));
