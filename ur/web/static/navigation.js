// Going from one part of the page to another, without those parts having to import each other.

import { load } from "./storage.js";

const places = new EventTarget();

/** The mode that was last open, and the streak's rules and the online room, to which their tabs lead back. */
export const last = { mode: "casual", ...load("place") };

/** `place` has a `mode` (casual, streak, online, analysis or review) and whatever that mode needs. */
export const go = (place) => places.dispatchEvent(new CustomEvent("go", { detail: place }));

export const onGo = (listener) => places.addEventListener("go", (event) => listener(event.detail));
