// Waiting, with a progress bar, while the server solves a game.

import { sleep } from "./activity.js";
import { ask, Refusal } from "./connection.js";
import { html, percent } from "./dom.js";
import { hideCard, sentence, showCard } from "./panels/notices.js";

const POLL_MS = 250;

/** Returns whether the rules are solved. If they cannot be, a card says why, and offers `actions`. */
export async function solve(rules, actions) {
  const bar = html("progress", { max: 1, value: 0, "aria-label": "Solving" });
  const figure = html("p");
  try {
    for (let first = true; ; first = false) {
      const { solved, done, queued } = await ask("solve", { variant: rules.name });
      if (solved) break;
      if (first) {
        const why = "Perfect play needs the value of every position. They are worked out once, and kept.";
        showCard({ title: `Solving ${rules.title}`, body: [why, bar, figure], actions });
      }
      bar.value = done;
      figure.textContent = queued ? "Waiting for another solve to finish" : percent(done);
      await sleep(POLL_MS);
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    showCard({ title: `Cannot solve ${rules.title}`, body: [sentence(error.message)], actions });
    return false;
  }
  hideCard();
  return true;
}
