// The page does one thing at a time: a game, a review or an analysis. Each is an async function, all of whose waits go
// through `wait`. Beginning another leaves those waits unanswered, so that the earlier one can never act again.

import { paced } from "./settings.js";

let controller = new AbortController();

/** Aborts when the present activity ends. */
export const activitySignal = () => controller.signal;

/** Ends the present activity and runs `activity`. If that fails, the page gets an "error" event. */
export function begin(activity) {
  controller.abort();
  controller = new AbortController();
  activity().catch(reportError);
}

export function wait(promise) {
  const { signal } = controller;
  return new Promise((resolve, reject) => {
    promise.then(
      (value) => signal.aborted || resolve(value),
      (error) => signal.aborted || reject(error),
    );
  });
}

export const sleep = (milliseconds) => wait(new Promise((resolve) => setTimeout(resolve, milliseconds)));

export const pause = (milliseconds) => sleep(paced(milliseconds));

const still = matchMedia("(prefers-reduced-motion: reduce)");

/** Plays an animation at the chosen pace. A timer ends the wait, since a hidden tab does not run animations. */
export function animate(element, keyframes, milliseconds, options = {}) {
  const duration = still.matches ? 0 : paced(milliseconds);
  element.animate(keyframes, { duration, fill: "forwards", ...options });
  return pause(milliseconds);
}
