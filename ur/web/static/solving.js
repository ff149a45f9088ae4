// Waiting, with a progress bar, while a game is solved. On the static site, a large solve first says what it will take.

import { activitySignal, sleep, wait } from "./activity.js";
import { ask, Refusal, request } from "./connection.js";
import { button, html, percent } from "./dom.js";
import { hideCard, sentence, showCard } from "./panels/notices.js";
import { hasServer } from "./transport.js";

const POLL_MS = 250;
const WHY = "Perfect play needs the value of every position. They are worked out once, and kept.";

function agreement(rules, cost, actions) {
  return new Promise((agree) => {
    const solveNow = button("Solve", agree, { class: "primary" });
    showCard({ title: `Solve ${rules.title}?`, body: [WHY, cost], actions: [solveNow, ...actions] });
  });
}

/** Returns whether the rules are solved. If they cannot be, a card says why, and offers `actions`. */
export async function solve(rules, actions) {
  const bar = html("progress", { max: 1, value: 0, "aria-label": "Solving" });
  const figure = html("p");
  let [agreed, shown] = [false, false];
  const stop = () => {
    agreed = false;
    request("stop_solving");
  };
  if (!hasServer) activitySignal().addEventListener("abort", stop); // A server goes on, since others may be waiting.
  try {
    for (;;) {
      const { solved, done, queued, cost } = await ask("solve", { variant: rules.name, ...(agreed && { agreed }) });
      if (solved) break;
      if (cost) {
        await wait(agreement(rules, cost, actions));
        [agreed, shown] = [true, false];
        continue;
      }
      if (!shown) {
        const choices = agreed ? [button("Cancel", stop)] : actions;
        showCard({ title: `Solving ${rules.title}`, body: [WHY, bar, figure], actions: choices });
        shown = true;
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
