// Finds, reads and checks the package's files: its code, ur.wasm, and the .bin files of nets and corrections.

import { STAMP, URLS } from "./built.js";

const CURE =
  "Copy the package's .wasm and .bin files to a folder that your program can reach, and pass that folder as { url }. " +
  "Where the host takes only compiled code, import them, and pass ur.wasm as { module } and the others as { files }.";
const REMOTE = /^(https?|data):/;
// Node cannot fetch a file. An `import` of its modules would trouble bundlers.
const builtIn = (name) => globalThis.process?.getBuiltinModule?.(name);
// The last bytes of a file. Without them, another build's file or a server's page could be taken for weights.
const ending = (name) => `${name} ${STAMP}`;

/** The compiled code. */
export async function code({ url, module }) {
  if (module === undefined) return open("ur.wasm", url, undefined, (bytes) => WebAssembly.compile(bytes));
  const { Module } = WebAssembly;
  if (module instanceof Module && Module.customSections(module, ending("ur.wasm")).length) return module;
  throw new TypeError("module must be a WebAssembly.Module, compiled from the ur.wasm of this build of the package");
}

/** The content of a .bin file, which is gzip and then its ending. */
export function data(name, { url, files }) {
  return open(name, url, files?.[name], async (bytes) => {
    const packed = bytes.subarray(0, -ending(name).length);
    if (builtIn("zlib")) return builtIn("zlib").gunzipSync(packed); // Node's streams are slow to start.
    const unpacked = new Response(packed).body.pipeThrough(new DecompressionStream("gzip"));
    return new Uint8Array(await new Response(unpacked).arrayBuffer());
  });
}

/** What `prepare` makes of the bytes that are `given`, or else of the file in `folder`. */
async function open(name, folder, given, prepare) {
  let place;
  try {
    if (!given) place = folder === undefined ? ownPlace(name) : String(folder).replace(/[^/]$/, "$&/") + name;
    const bytes = new Uint8Array(given ?? (await read(place)));
    const last = new TextDecoder().decode(bytes.subarray(-ending(name).length));
    if (last !== ending(name)) throw new Error("it is not the file of this build of the package");
    return await prepare(bytes);
  } catch (cause) {
    throw new Error(`cannot load ${name}${place ? ` from ${place}` : ""}: ${cause.message}. ${CURE}`, { cause });
  }
}

/** Where a file lies when no folder is named: beside this module, or wherever a bundler has put it. */
function ownPlace(name) {
  const url = import.meta.url ? String(URLS[name]()) : "";
  const fs = builtIn("fs");
  if (fs && !REMOTE.test(url) && !(url.startsWith("file:") && fs.existsSync(new URL(url)))) {
    // A bundle for a server, such as one by Next.js or esbuild, still has the installed package nearby.
    return builtIn("module").createRequire(`${process.cwd()}/`).resolve(`royal-game-of-ur/${name}`);
  }
  if (!url) throw new Error("this bundle has no import.meta.url to find it by");
  // The development server of Vite 6 and 7 moves a package's scripts, and leaves its other files.
  return url.replace("/.vite/deps/", "/royal-game-of-ur/");
}

async function read(place) {
  const fs = builtIn("fs");
  if (fs && !REMOTE.test(place)) return fs.readFileSync(place.startsWith("file:") ? new URL(place) : place);
  const response = await fetch(place);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.arrayBuffer();
}
