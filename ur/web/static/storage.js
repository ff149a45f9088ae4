// Loading and saving in localStorage. Each entry is {version, saved, value}, under "ur:" and its name.

import { fromVersion1 } from "./migrations.js";

const PREFIX = "ur:";
const VERSION = 2;

// Entries that the browser refused to keep, which last until the page is closed.
const unsaved = new Map();

const FULL = "This browser's storage is full or switched off. Nothing was deleted, but new results may not be kept.";

/** Fires "warning", with a sentence for the player as its `detail`. */
export const trouble = new EventTarget();

export const warn = (detail = `${FULL} Back up, under Games.`) =>
  setTimeout(() => trouble.dispatchEvent(new CustomEvent("warning", { detail }))); // A change of screen would hide it.

/** Null where storage is switched off, or an entry is damaged. */
function orNull(attempt) {
  try {
    return attempt();
  } catch {
    return null;
  }
}

const storedText = (name) => orNull(() => localStorage.getItem(PREFIX + name));

const parsed = (text) => orNull(() => JSON.parse(text));

function read(name) {
  const text = unsaved.get(name) ?? storedText(name);
  const { version, saved = 0, value } = parsed(text) ?? {};
  if (version !== 1 && version !== VERSION) return null;
  return { name, saved, value: version === 1 ? fromVersion1(name, value) : value };
}

export const load = (name) => read(name)?.value ?? null;

/** Returns whether the value will outlast the page. What a later release wrote is never overwritten. */
export function save(name, value) {
  const text = JSON.stringify({ version: VERSION, saved: Date.now(), value });
  const warned = unsaved.has(name);
  unsaved.set(name, text);
  if (parsed(storedText(name))?.version > VERSION) return false;
  try {
    localStorage.setItem(PREFIX + name, text);
  } catch {
    if (!warned) warn();
    return false;
  }
  unsaved.delete(name);
  return true;
}

function storedNames() {
  const keys = orNull(() => Object.keys(localStorage)) ?? [];
  return keys.flatMap((key) => (key.startsWith(PREFIX) ? [key.slice(PREFIX.length)] : []));
}

/** The entries whose names begin with `prefix`, newest first, each with its `name`, `saved` and `value`. */
export function entries(prefix) {
  const names = [...new Set([...storedNames(), ...unsaved.keys()])].filter((name) => name.startsWith(prefix));
  return names.flatMap((name) => read(name) ?? []).sort((a, b) => b.saved - a.saved);
}

export function remove(name) {
  unsaved.delete(name);
  if (storedText(name)) localStorage.removeItem(PREFIX + name);
}

/** Calls `listener` whenever another tab changes the entry, until `signal` aborts. */
export function watch(name, listener, signal) {
  addEventListener("storage", (event) => event.key === PREFIX + name && listener(), { signal });
}
