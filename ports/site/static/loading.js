// What the page shows while it waits for the engine, or for weights.

import { $, percent } from "./dom.js";
import { FIRST_VISIT_BYTES } from "./release.js";

const DOWNLOAD_SHARE = 0.9; // Of the progress bar. The rest stands for starting Python.
const QUIET_MS = 500; // A shorter wait is not worth a notice.

// A module whose one function uses a SIMD instruction.
const SIMD_PROBE = Uint8Array.from(atob("AGFzbQEAAAABBQFgAAF7AwIBAAoKAQgAQQD9D/1iCw=="), (byte) => byte.charCodeAt(0));

const UNSUPPORTED =
  "This browser lacks WebAssembly SIMD, or has it switched off. " +
  "The game needs Chrome or Edge 112, Firefox 114, Safari 16.4, or a later one.";

export const megabytes = (bytes) => `${Math.max(0.1, bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB`;

/** Runs `start(progress)` behind the card of index.html. If it fails, the card says why and this never settles. */
export async function showStart(start) {
  const bar = $("loading").querySelector("progress");
  const failed = () => $("loading").classList.contains("failed");
  try {
    if (!globalThis.WebAssembly?.validate(SIMD_PROBE)) throw new Error(UNSUPPORTED);
    const started = await start((done) => {
      if (failed()) return;
      $("loading-text").textContent = done < 1 ? `Downloading the engine: ${percent(done)}` : "Starting the engine…";
      if (done < 1) $("loading-size").textContent = `${megabytes(FIRST_VISIT_BYTES)} in all, and only this once.`;
      bar.value = DOWNLOAD_SHARE * done;
    });
    $("loading").hidden = !failed();
    return started;
  } catch (error) {
    dispatchEvent(new CustomEvent("failure", { detail: error.message }));
    return new Promise(() => {});
  }
}

/** Runs `fetch(progress)` for a file of release.js, with a banner if it takes a while. */
export async function whileFetching({ title, size }, fetch) {
  const show = (done) => ($("offline").textContent = `${title} is downloading: ${percent(done)} of ${megabytes(size)}`);
  const timer = setTimeout(() => ($("offline").hidden = false), QUIET_MS);
  show(0);
  try {
    return await fetch(show);
  } finally {
    clearTimeout(timer);
    $("offline").hidden = true;
  }
}
