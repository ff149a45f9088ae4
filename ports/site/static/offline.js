// Readying the site for use with no connection, once the game is under way.

import { download } from "./downloads.js";
import { NETS } from "./release.js";

export async function prepareOfflineUse() {
  try {
    await download(NETS["finkel.urnet"]);
    const registration = await navigator.serviceWorker?.register(new URL("../service-worker.js", import.meta.url));
    registration?.active?.postMessage({ opened: import.meta.url });
    await registration?.update();
  } catch (error) {
    console.warn("The site could not be stored or updated for offline use.", error); // The next visit tries again.
  }
}
