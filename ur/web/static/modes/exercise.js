// Asking for the best move and saying how good the answer is, which puzzles and trying again share.

import { showRoll } from "../board/dice.js";
import { display } from "../display.js";
import { button, html, percent } from "../dom.js";
import { worse } from "../panels/figures.js";
import { speak } from "../panels/notices.js";

/** What to call a move, given its `loss` and `verdict`, and the kind of its arrow. */
function judgement({ loss, verdict }) {
  if (verdict) return [`${verdict === "inaccuracy" ? "An" : "A"} ${verdict}`, "wrong"];
  return loss ? ["A good move", "played"] : ["The best move", "best"];
}

export class Exercise {
  #task = null;
  #answer = button("Answer", () => this.#reveal(), { "aria-label": "Show the answer" });
  #again = button("Again", () => this.set(this.#task));

  /** `next` is the button that goes on. `answered` gets each move that is made, or null if the answer is asked for. */
  constructor(next, answered = (_move) => {}) {
    this.answered = answered;
    display.tools([this.#answer, this.#again, next]);
  }

  /**
   * A task has its `view`, a `heading` and `prompt`, the mover's `name`, `why` the best move is best, and the `moves`,
   * best first. A move that has a `why` of its own gives the answer away.
   */
  async set(task) {
    this.#task = task;
    this.#show([]);
    const chosen = display.askMove(task.view);
    this.#tell(task.heading, task.prompt, false);
    const { move: made } = await chosen;
    const move = task.moves.find((each) => each.move === made);
    const [heading, kind] = judgement(move);
    const beside = move.loss && move.why && { ...task.moves[0], kind: "best" };
    const loss = move.loss ? `: ${worse(move.loss)} than the best` : "";
    this.#show(beside ? [{ ...move, kind: `${kind} paired` }, beside] : [{ ...move, kind }]);
    this.#tell(heading, `${this.#outcome(move)}${loss}. ${(move.loss ? move.why : task.why) ?? ""}`, true);
    this.answered(move);
  }

  #reveal() {
    const [best] = this.#task.moves;
    this.#show([{ ...best, kind: "best" }]);
    this.#tell(`The best is ${best.label}`, `${this.#outcome(best)}. ${this.#task.why}`, true);
    this.answered(null);
  }

  #outcome({ label, win_chance }) {
    const { name } = this.#task;
    return `After ${label}, ${name === "You" ? "you win" : `${name} wins`} ${percent(win_chance, 1)}`;
  }

  #show(arrows) {
    display.cancelInput();
    display.show(this.#task.view, { arrows });
    showRoll(this.#task.view.roll);
  }

  #tell(heading, text, answered) {
    display.say(heading);
    display.notes([html("p", { id: "verdict" }, text)]);
    speak(`${heading}. ${text}`);
    this.#again.disabled = !answered;
  }
}
