// Trying again: each mistake of a reviewed game is set in turn, with the answer hidden.

import { ask, Refusal } from "../connection.js";
import { display } from "../display.js";
import { button, html, quiet } from "../dom.js";
import { go, here, stay } from "../navigation.js";
import { showPlayers } from "../panels/scoreboard.js";
import { Exercise } from "./exercise.js";
import { reviewed } from "./review.js";

/** `ply` is the number of the mistake's ply to set first, and `back` is where the review returns to. */
export async function retry({ id, ply: first = 0, back }) {
  const { own, report, rules, retry: mistakes } = await reviewed(id);
  if (!mistakes.length) throw new Refusal("this game has no mistakes to try again");
  const { sides } = report;
  const views = await Promise.all(mistakes.map(({ position }) => ask("view", { position })));
  let at = null;

  const leave = () => go({ mode: "review", id, back, ply: mistakes[at].ply });
  const next = button("Next ›", () => (at + 1 < mistakes.length ? set(at + 1) : leave()));

  function set(index) {
    at = index;
    const { ply, side, roll, label, moves } = mistakes[index];
    const { name } = sides[side];
    stay({ ply });
    showPlayers(own ?? "light", sides, ["Try again"], `Mistake ${index + 1} of ${mistakes.length}`);
    next.textContent = index + 1 < mistakes.length ? "Next ›" : "Done";
    const prompt = `At move ${ply}, ${name === "You" ? "you" : name} rolled ${roll}: ${label}.`;
    exercise.set({ view: views[index], heading: "Find a better move", prompt, name, moves });
  }

  const who = (side) => sides[side].name;
  const analyse = () => go({ mode: "analysis", position: mistakes[at].position, own, review: here });
  display.open({ mode: "retry", rules, own, who, analyse });
  const exercise = new Exercise(next);
  display.panel([
    html("h2", {}, "Try again"),
    html("p", {}, "Each mistake is set in turn. Make a move, and you are told how good it is."),
    quiet(report.method),
    button("‹ Return to the review", leave),
  ]);
  const start = mistakes.findIndex(({ ply }) => ply >= first);
  set(Math.max(0, start));
}
