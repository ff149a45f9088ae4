// Going from one place in the page to another, by a button, a link or the browser's history.
//
// A place has a `mode` (casual, streak, online, analysis, review, retry, puzzles, games, shared or habits) and what that mode needs.

import { addressOf, placeAt } from "./addresses.js";
import { settings } from "./settings.js";
import { load, save } from "./storage.js";

const SETTLE_MS = 300; // Browsers refuse to change the address more often.

/** The tab that was last open, and the streak's rules and the online room, to which their tabs lead back. */
export const last = { mode: "casual", ...load("place") };

export const keepLast = (changes) => save("place", Object.assign(last, load("place"), changes));

/** The place on show. */
export let here = null;

let show;
let settling = null;

/** A place, with whatever it leaves open as it last was. */
function completed(place) {
  if (place.mode === "streak") return { variant: last.variant ?? settings.variant, ...place };
  if (place.mode === "online") return place.room || last.room ? { room: last.room, ...place } : { mode: "casual" };
  if (place.mode === "analysis") return { position: load("analysis") ?? `${settings.variant} 0/0 light`, ...place };
  return place;
}

/** The key to a seat stays out of the history and the address bar, from which people copy invitations. */
function write(method) {
  clearTimeout(settling);
  settling = null;
  history[method]({ ...here, seat: undefined }, "", addressOf(here));
}

/** With `replace`, the place on show leaves the history. */
export function go(place, { replace = false } = {}) {
  if (settling) write("replaceState");
  here = completed(place);
  write(replace || addressOf(here) === location.hash ? "replaceState" : "pushState");
  show(here);
}

/** Notes a change within the place on show, so that a reload or a link comes back to it. */
export function stay(changes) {
  Object.assign(here, changes);
  settling ??= setTimeout(write, SETTLE_MS, "replaceState");
}

function arrive() {
  here = completed(history.state ?? placeAt(location.hash) ?? { mode: last.mode });
  write("replaceState");
  show(here);
}

/** Calls `listener` with each place, beginning with the one at the page's address. */
export function navigate(listener) {
  show = listener;
  addEventListener("popstate", arrive);
  arrive();
}
