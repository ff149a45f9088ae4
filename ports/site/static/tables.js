// Keeping solved tables between visits: in IndexedDB, as .urt files by their paths. Where the browser refuses, as for
// lack of disk, a table lasts until the page is closed.

const STORE = "tables";

const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function store(mode) {
  const opening = indexedDB.open("ur", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  const database = await outcome(opening);
  const tables = database.transaction(STORE, mode).objectStore(STORE);
  database.close(); // It waits for the transaction.
  return tables;
}

/** A map of blobs. They stay on disk until they are read. */
export async function storedTables() {
  try {
    const tables = await store("readonly");
    const [paths, blobs] = await Promise.all([outcome(tables.getAllKeys()), outcome(tables.getAll())]);
    return new Map(paths.map((path, index) => [path, blobs[index]]));
  } catch {
    return new Map();
  }
}

export function storeTable(path, blob) {
  store("readwrite")
    .then((tables) => outcome(tables.put(blob, path)))
    .catch(console.warn);
}
