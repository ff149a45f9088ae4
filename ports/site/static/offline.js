// Readying the site for use with no connection, once the game is under way.

import { $ } from "./dom.js";
import { download } from "./downloads.js";
import { WEIGHTS } from "./release.js";

const NET = WEIGHTS["finkel.urnet"];
const RETRY_MS = 1000;
const LONGEST_WAIT_MS = 60_000;

/** The active service worker, or null if it could not be installed. Any new release downloads meanwhile. */
async function serviceWorker() {
  const registration = await navigator.serviceWorker.register(new URL("../service-worker.js", import.meta.url));
  if (registration.active) registration.update().catch(() => {}); // The next visit tries again.
  const worker = registration.active ?? registration.waiting ?? registration.installing;
  while (worker && !["activated", "redundant"].includes(worker.state)) {
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  }
  return registration.active;
}

/** Whether the service worker has every file, once it has fetched any that were lost. */
async function isStored() {
  const [worker] = await Promise.all([serviceWorker(), download(NET)]);
  if (!worker) return false;
  const { port1, port2 } = new MessageChannel();
  worker.postMessage({ opened: import.meta.url, net: NET.path }, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
    setTimeout(resolve, LONGEST_WAIT_MS, false); // A browser may end a service worker at any time.
  });
}

export async function prepareOfflineUse() {
  if (!navigator.serviceWorker) {
    $("offline-use").textContent = "Not available";
    return download(NET).catch(() => {}); // It is fetched again when it is wanted.
  }
  for (let wait = RETRY_MS; !(await isStored().catch(() => false)); wait = Math.min(2 * wait, LONGEST_WAIT_MS)) {
    $("offline-use").textContent = "Not ready: trying again";
    await new Promise((resolve) => {
      setTimeout(resolve, wait);
      addEventListener("online", resolve, { once: true });
    });
  }
  $("offline-use").textContent = "Ready";
}
