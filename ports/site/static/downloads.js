// Downloading the engine and the nets. Each file is checked, and kept in the cache that the service worker serves.

const ROOT = new URL("..", import.meta.url);
const SILENCE_MS = 30_000;

const downloads = new Map();

/** There is none over plain HTTP, and in some private windows. */
const cache = globalThis.caches?.open(`ur ${ROOT}`).catch(() => null);

async function isWhole(blob, { size, integrity }) {
  if (blob.size !== size || !crypto.subtle) return blob.size === size;
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await blob.arrayBuffer()));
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
    return await new Response(response.body.pipeThrough(watch)).blob();
  } finally {
    clearTimeout(timer);
  }
}

async function obtain(file, count) {
  const url = new URL(file.path, ROOT);
  const kept = await (await cache)?.match(url).catch(() => null);
  if (kept) return kept.blob();
  const failed = `${file.title} could not be downloaded.`;
  const blob = await received(url, count).catch(() => {
    throw new Error(`${failed} Check your connection, and try again.`);
  });
  if (!(await isWhole(blob, file))) throw new Error(`${failed} The site may have been updated: reload the page.`);
  await (await cache)?.put(url, new Response(blob)).catch(() => {}); // With a full disk, it lasts for this visit.
  return blob;
}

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

/** The same, for an object of files. */
export async function downloadAll(files, progress) {
  const total = Object.values(files).reduce((sum, { size }) => sum + size, 0);
  const shares = {};
  const fetched = Object.entries(files).map(async ([name, file]) => {
    const advance = (done) => {
      shares[name] = done * file.size;
      progress(Object.values(shares).reduce((sum, share) => sum + share) / total);
    };
    const blob = await download(file, advance);
    advance(1);
    return [name, blob];
  });
  return Object.fromEntries(await Promise.all(fetched));
}
