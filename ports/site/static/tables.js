// Keeping solved tables between visits, for every tab: in IndexedDB, as .urt files by their paths. Where the browser
// refuses, as for lack of disk, a table lasts until the page is closed.

import { openDB } from "./vendor/idb/index.js";

const STORE = "tables";

const otherTabs = new BroadcastChannel("ur tables");
const listeners = [];

async function withDatabase(work) {
  const database = await openDB("ur", 1, { upgrade: (made) => made.createObjectStore(STORE) });
  return work(database).finally(() => database.close());
}

/** A map of blobs. They stay on disk until they are read. */
export const tables = withDatabase(async (database) => {
  const { store } = database.transaction(STORE);
  const [paths, blobs] = await Promise.all([store.getAllKeys(), store.getAll()]);
  return new Map(paths.map((path, index) => [path, blobs[index]]));
}).catch(() => new Map());

/** Calls `listener(path, blob)` whenever any tab stores a table, and with no blob when one is deleted. */
export const onTableChange = (listener) => listeners.push(listener);

async function changed(path, blob) {
  if (blob) (await tables).set(path, blob);
  else (await tables).delete(path);
  for (const listener of listeners) listener(path, blob);
}

const stored = (path) => withDatabase((database) => database.get(STORE, path));

/** With no `blob`, it deletes the table. */
export async function setTable(path, blob = undefined) {
  try {
    await withDatabase((database) => (blob ? database.put(STORE, blob, path) : database.delete(STORE, path)));
    otherTabs.postMessage(path);
    await changed(path, await stored(path)); // The copy on disk takes no memory.
  } catch (error) {
    console.warn(error);
    await changed(path, blob);
  }
}

otherTabs.onmessage = ({ data: path }) => stored(path).then((blob) => changed(path, blob), console.warn);
