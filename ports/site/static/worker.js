// A worker that runs the `ur` package under Pyodide. engine.js speaks to it, and sends every file that it needs.

const PACKAGES = "/packages";
const OUTBOX_MAJOR = 200; // Any number that no other device has.
const EIO = 29;

const outbox = [];
const solved = [];
const mounted = new Map(); // Blobs, by their paths.
let pyodide;
let host;
let current; // The id of the call that is being answered.
let mounts = 0;

async function unpacked(blob, type = "") {
  const stream = blob.stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "Content-Type": type } }).blob();
}

async function start({ engine, lock, plays, touchPoints, solveBytes }) {
  // Pyodide avoids a crash on iPads, which it knows by this property. A worker lacks it.
  Object.defineProperty(navigator, "maxTouchPoints", { value: touchPoints });
  const urlOf = async (name, type) => URL.createObjectURL(await unpacked(engine[name], type));
  const [{ loadPyodide }, wasm, library, ours] = await Promise.all([
    urlOf("loader", "text/javascript").then((url) => import(url)),
    unpacked(engine.wasm, "application/wasm"),
    unpacked(engine.library),
    unpacked(engine.package),
    urlOf("runtime", "text/javascript").then((url) => import(url)),
  ]);
  // Pyodide fetches these two itself. If its module then cannot start, as for lack of memory, it waits for ever.
  globalThis.fetch = async (url) => new Response(String(url).endsWith(".wasm") ? wasm : library);
  const { instantiateStreaming } = WebAssembly;
  const refused = new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = (source, imports) => {
      const instance = instantiateStreaming(source, imports);
      instance.catch(reject);
      return instance;
    };
  });
  const env = { UR_CACHE_DIR: "/tables", UR_DATA_DIR: "/data" };
  pyodide = await Promise.race([loadPyodide({ indexURL: location.origin, lockFileContents: lock, env }), refused]);
  pyodide.unpackArchive(await ours.arrayBuffer(), "zip", { extractDir: PACKAGES });
  pyodide.pyimport("sys").path.append(PACKAGES);
  makeOutbox();
  surviveUnreadableBlobs();
  host = pyodide.pyimport("host").Host(plays, solveBytes, (done) => postMessage({ id: current, done }), share);
  return host.studies().toJs();
}

/** What Python writes to this device, `share` makes a file for the page. Pyodide's `getBuffer` fails past 2 GB. */
function makeOutbox() {
  const { FS } = pyodide;
  const write = (_stream, heap, start, length) => {
    outbox.push(new Blob([heap.subarray(start, start + length)]));
    return length;
  };
  FS.registerDevice(FS.makedev(OUTBOX_MAJOR, 0), { write });
  FS.mkdev("/dev/outbox", FS.makedev(OUTBOX_MAJOR, 0));
}

const share = (path) => solved.push([path, new Blob(outbox.splice(0))]);

/** A browser may lose a stored blob's bytes. Its exception would end Python, so the file goes, with an OSError. */
function surviveUnreadableBlobs() {
  const { FS } = pyodide;
  const operations = FS.filesystems.WORKERFS.stream_ops;
  const { read } = operations;
  operations.read = (stream, ...rest) => {
    try {
      return read(stream, ...rest);
    } catch (error) {
      if (!["NotFoundError", "NotReadableError"].includes(error.name)) throw error;
      for (const [path, blob] of mounted) if (blob === stream.node.contents && exists(path)) FS.unlink(path);
      throw new FS.ErrnoError(EIO);
    }
  };
}

const exists = (path) => pyodide.FS.analyzePath(path, true).exists;

/** Makes a blob a file, which takes no memory until Python reads it. With no blob, it removes the file. */
function mount({ path, blob }) {
  const { FS } = pyodide;
  if (exists(path)) FS.unlink(path);
  mounted.delete(path);
  if (!blob) return;
  const folder = `/blobs/${++mounts}`;
  FS.mkdirTree(folder);
  FS.mount(FS.filesystems.WORKERFS, { blobs: [{ name: "file", data: blob }] }, folder);
  FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
  FS.symlink(`${folder}/file`, path);
  mounted.set(path, blob);
}

/** Python's `reply`, with the tables that it has `solved`, and those that proved unreadable or damaged and are `lost`. */
function answer(text) {
  const reply = JSON.parse(host.answer(text));
  const lost = [...mounted.keys()].filter((path) => !exists(path));
  for (const path of lost) mounted.delete(path);
  return { reply, solved: solved.splice(0), lost };
}

const ACTIONS = { start, mount, answer };

addEventListener("message", async ({ data: { id, action, input } }) => {
  current = id;
  try {
    postMessage({ id, output: await ACTIONS[action](input) });
  } catch (error) {
    console.error(error);
    postMessage({ id, failure: String(error.message ?? error) });
  }
});
