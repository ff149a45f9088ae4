// Going from one part of the page to another, without those parts having to import each other.

import { load } from "./storage.js";

/** The mode that was last open, and the streak's rules and the online room, to which their tabs lead back. */
export const last = { mode: "casual", ...load("place") };

/** `place` has a `mode` (casual, streak, online, analysis or review) and whatever that mode needs. */
export const go = (place) => router(place);

let router;

/** Sets the function that `go` calls. */
export function onGo(listener) {
  router = listener;
}
