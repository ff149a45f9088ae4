// Trying again: each mistake of a reviewed game is set in turn, with the answer hidden.

import { showRoll } from "../board/dice.js";
import { ask, Refusal } from "../connection.js";
import { display } from "../display.js";
import { button, html, percent } from "../dom.js";
import { go, here, stay } from "../navigation.js";
import { worse } from "../panels/figures.js";
import { sentence, speak } from "../panels/notices.js";
import { showPlayers } from "../panels/scoreboard.js";
import { reviewed } from "./review.js";

/** What to say of a move, given its `loss` and `verdict`, and the kind of its arrow. */
function judgement({ loss, verdict }) {
  if (verdict) return [`${verdict === "inaccuracy" ? "An" : "A"} ${verdict}`, `${worse(loss)} than the best`, "wrong"];
  return loss ? ["A good move", `${worse(loss)} than the best`, "played"] : ["The best move", null, "best"];
}

/** `ply` is the number of the mistake's ply to set first, and `back` is where the review returns to. */
export async function retry({ id, ply: first = 0, back }) {
  const { own, report, rules, retry: mistakes } = await reviewed(id);
  if (!mistakes.length) throw new Refusal("this game has no mistakes to try again");
  const { sides } = report;
  let at = null;

  const leave = () => go({ mode: "review", id, back, ply: mistakes[at].ply });
  const tools = {
    answer: button("Answer", () => reveal(), { "aria-label": "Show the answer" }),
    again: button("Again", () => set(at)),
    next: button("Next ›", () => (at + 1 < mistakes.length ? set(at + 1) : leave())),
  };

  function tell(heading, text, answered) {
    display.say(heading);
    display.notes([html("p", { id: "verdict" }, text)]);
    speak(`${heading}. ${text}`);
    tools.again.disabled = !answered;
  }

  /** Shows the position of the mistake in hand. Null if the player has gone on meanwhile. */
  async function show(arrows) {
    const index = at;
    display.cancelInput();
    const view = await ask("view", { position: mistakes[index].position });
    if (index !== at) return null;
    display.show(view, { arrows });
    showRoll(view.roll);
    return view;
  }

  async function reveal() {
    const { best, reason, after_roll: chance, side } = mistakes[at];
    if (!(await show([{ ...best, kind: "best" }]))) return;
    const outcome = `After it, ${sides[side].name} wins ${percent(chance, 1)}.`;
    tell(`The best is ${best.label}`, `${outcome} ${reason}`, true);
  }

  async function set(index) {
    at = index;
    const ply = mistakes[index];
    const { name } = sides[ply.side];
    stay({ ply: ply.ply });
    showPlayers(own ?? "light", sides, ["Try again"], `Mistake ${index + 1} of ${mistakes.length}`);
    tools.next.textContent = index + 1 < mistakes.length ? "Next ›" : "Done";
    const view = await show([]);
    if (!view) return;
    const chosen = display.askMove(view);
    tell("Find a better move", `At move ${ply.ply}, ${name} rolled ${ply.roll} and played ${ply.label}.`, false);
    const move = await chosen;
    const weighed = ply.moves.find((each) => each.move === move.move);
    const [heading, loss, kind] = judgement(weighed);
    const outcome = `After ${move.label}, ${name} wins ${percent(weighed.win_chance, 1)}`;
    display.show(view, { arrows: [{ ...move, kind }] });
    tell(heading, sentence([outcome, loss].filter(Boolean).join(": ")), true);
  }

  const who = (side) => sides[side].name;
  const analyse = () => go({ mode: "analysis", position: mistakes[at].position, own, review: here });
  display.open({ mode: "retry", rules, own, who, analyse });
  display.tools(Object.values(tools));
  display.panel([
    html("h2", {}, "Try again"),
    html("p", {}, "Each mistake is set in turn. Make a move, and you are told how good it is."),
    html("p", { class: "quiet" }, report.method),
    button("‹ Return to the review", leave),
  ]);
  await set(
    Math.max(
      0,
      mistakes.findIndex(({ ply }) => ply >= first),
    ),
  );
}
