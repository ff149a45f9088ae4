// Waiting, with a progress bar, while a game is solved. On the static site, a large solve first says what it will take.

import { activitySignal, sleep, wait } from "./activity.js";
import { ask, Refusal, request } from "./connection.js";
import { button, html, percent, primary } from "./dom.js";
import { hideCard, sentence, showCard } from "./panels/notices.js";
import { hasServer } from "./transport.js";

const POLL_MS = 250;
const WITHOUT = "Without them the computer is weaker, and there are no puzzles.";
const WHY = "This needs the values of all positions. They are worked out once, and kept.";

/** The rules that the computer plays unsolved until the page is loaded again. */
const doneWithout = new Set();

/** Resolves with whether the player agrees. Only an `optional` solve can be declined. */
function agreement(rules, cost, actions, optional) {
  return new Promise((answer) => {
    const choices = [primary("Solve", () => answer(true))];
    if (optional) choices.push(button("Do without", () => answer(false)));
    showCard({
      title: `Solve ${rules.title}?`,
      body: [optional ? `${WHY} ${WITHOUT}` : WHY, cost],
      actions: [...choices, ...actions],
    });
  });
}

/**
 * Has the rules solved first, if the computer can use that. It has a `level`, or is the rival after some `wins`.
 * Returns null if it cannot play, and else its `basis`: what it plays by, where that needs saying.
 */
export async function prepareComputer(rules, computer, actions) {
  if (rules.has_net || computer.level === null) return { basis: null };
  if (computer.level === "perfect") return (await solve(rules, actions)) ? { basis: null } : null;
  const question = { variant: rules.name, ...computer };
  const found = await ask("opponent", question);
  if (!found.solve || doneWithout.has(rules.name)) return found;
  if (await solve(rules, actions, true)) return ask("opponent", question);
  doneWithout.add(rules.name);
  hideCard();
  return found;
}

/** Returns whether the rules are solved. If they cannot be, a card says why, and offers `actions`. */
export async function solve(rules, actions, optional = false) {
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
        if (!(await wait(agreement(rules, cost, actions, optional)))) return false;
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
