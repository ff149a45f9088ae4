// Loading and saving in localStorage. Each entry is {version, saved, value}, under "ur:" and its name.

import { fromVersion1 } from "./migrations.js";

const PREFIX = "ur:";
const VERSION = 2;

// Entries that the browser refused to keep, which last until the page is closed.
const unsaved = new Map();

function stored(name) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name));
  } catch {
    return null;
  }
}

export function load(name) {
  const entry = unsaved.has(name) ? JSON.parse(unsaved.get(name)) : stored(name);
  if (entry?.version === 1) return fromVersion1(name, entry.value);
  return entry?.version === VERSION ? entry.value : null;
}

/** Returns whether the value will outlast the page. What a later release wrote is never overwritten. */
export function save(name, value) {
  const text = JSON.stringify({ version: VERSION, saved: Date.now(), value });
  unsaved.set(name, text);
  if (stored(name)?.version > VERSION) return false;
  try {
    localStorage.setItem(PREFIX + name, text);
  } catch {
    return false;
  }
  unsaved.delete(name);
  return true;
}

/** Of the entries whose names begin with `prefix`, drops all but the newest `count` and the one named `spared`. */
export function prune(prefix, count, spared) {
  try {
    const names = Object.keys(localStorage)
      .filter((key) => key.startsWith(PREFIX + prefix))
      .map((key) => key.slice(PREFIX.length));
    const aged = names.filter((name) => name !== spared).map((name) => [stored(name)?.saved ?? 0, name]);
    for (const [, name] of aged.sort(([a], [b]) => b - a).slice(count)) localStorage.removeItem(PREFIX + name);
  } catch {
    // Storage is switched off, so it holds nothing.
  }
}

/** Calls `listener` whenever another tab changes the entry, until `signal` aborts. */
export function watch(name, listener, signal) {
  addEventListener("storage", (event) => event.key === PREFIX + name && listener(), { signal });
}
