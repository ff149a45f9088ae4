// Downloading the engine and the weights. Each file is checked, and kept in the cache that the service worker serves.

const ROOT = new URL("..", import.meta.url);
const CACHE = `ur ${new URL(".", import.meta.url)}`;
const SILENCE_MS = 30_000;

const downloads = new Map();

/** There is no cache over plain HTTP, and in some private windows. With a full disk, a file lasts for this visit. */
const withCache = async (work) =>
  globalThis.caches
    ?.open(CACHE)
    .then(work)
    .catch(() => null);

async function isWhole(bytes, { size, integrity }) {
  if (bytes.byteLength !== size || !crypto.subtle) return bytes.byteLength === size;
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return `sha256-${btoa(String.fromCharCode(...digest))}` === integrity;
}

async function received(url, count) {
  const silent = new AbortController();
  const giveUp = () => setTimeout(() => silent.abort(), SILENCE_MS);
  let timer = giveUp();
  const watch = new TransformStream({
    transform(chunk, output) {
      clearTimeout(timer);
      timer = giveUp();
      count(chunk.length);
      output.enqueue(chunk);
    },
  });
  try {
    const response = await fetch(url, { signal: silent.signal, cache: "no-cache" });
    if (!response.ok) return { status: response.status };
    return { bytes: await new Response(response.body.pipeThrough(watch)).arrayBuffer() };
  } finally {
    clearTimeout(timer);
  }
}

async function obtain(file, count) {
  const url = new URL(file.path, ROOT);
  const kept = await withCache(async (cache) => (await cache.match(url))?.arrayBuffer());
  if (kept && (await isWhole(kept, file))) return new Blob([kept]);
  await withCache((cache) => cache.delete(url)); // Or the service worker would answer with the damaged copy.
  const failure = (advice) => new Error(`${file.title} could not be downloaded. ${advice}`);
  const { status, bytes } = await received(url, count).catch(() => {
    throw failure("Check your connection, and try again.");
  });
  if (!bytes && status !== 404) throw failure(`The site answered with error ${status}. Try again later.`);
  if (!bytes || !(await isWhole(bytes, file))) throw failure("The site may have been updated: reload the page.");
  await withCache((cache) => cache.put(url, new Response(bytes)));
  return new Blob([bytes]);
}

/** Whether a file of release.js is in the cache. */
export const isKept = (file) => withCache((cache) => cache.match(new URL(file.path, ROOT)));

/** A file of release.js, as a blob. `progress` takes the fraction done. After a failure, the next call tries again. */
export async function download(file, progress = (_done) => {}) {
  if (!downloads.has(file)) {
    const entry = { bytes: 0, listeners: [], blob: null };
    entry.blob = obtain(file, (bytes) => {
      entry.bytes += bytes;
      for (const listener of entry.listeners) listener(entry.bytes / file.size);
    });
    entry.blob.catch(() => downloads.delete(file));
    downloads.set(file, entry);
  }
  downloads.get(file).listeners.push(progress);
  return downloads.get(file).blob;
}

/** The same, for an object of files. If all are in the cache, `progress` is called only at the end. */
export async function downloadAll(files, progress) {
  const total = Object.values(files).reduce((sum, { size }) => sum + size, 0);
  const shares = {};
  const fetched = Object.entries(files).map(async ([name, file]) => {
    const advance = (done) => {
      shares[name] = done * file.size;
      progress(Object.values(shares).reduce((sum, share) => sum + share) / total);
    };
    const blob = await download(file, advance);
    shares[name] = file.size;
    return [name, blob];
  });
  const blobs = Object.fromEntries(await Promise.all(fetched));
  progress(1);
  return blobs;
}
