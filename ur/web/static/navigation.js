// Going from one part of the page to another, without those parts having to import each other.

const places = new EventTarget();

/** `place` has a `mode` (casual, streak, online, analysis or review) and whatever that mode needs. */
export const go = (place) => places.dispatchEvent(new CustomEvent("go", { detail: place }));

export const onGo = (listener) => places.addEventListener("go", (event) => listener(event.detail));
