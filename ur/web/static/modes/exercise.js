// Asking for the best move and saying how good the answer is, which puzzles and trying again share.

import { begin } from "../activity.js";
import { board } from "../board/board.js";
import { showRoll } from "../board/dice.js";
import { ask } from "../connection.js";
import { display } from "../display.js";
import { button, html, percent } from "../dom.js";
import { worse } from "../panels/figures.js";
import { speak } from "../panels/notices.js";

const MARKS = { right: "Right", wrong: "Wrong", shown: "The answer" };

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
   * A task has its `view`, a `heading` and `prompt`, the mover's `name`, and the `moves`, best first. The best has
   * its `why`, and any other that has one gives the answer away. It ends any animation of the last answer.
   */
  set(task) {
    this.#task = task;
    begin(async () => {
      this.#show(task.view);
      const chosen = display.askMove(task.view);
      this.#tell(task.heading, task.prompt);
      const { move: made } = await chosen;
      const move = task.moves.find((each) => each.move === made);
      const [heading, kind] = judgement(move);
      const beside = move.loss && move.why && { ...task.moves[0], kind: "best" };
      const loss = move.loss ? `: ${worse(move.loss)} than the best` : "";
      const text = `${this.#outcome(move)}${loss}. ${(move.loss ? move : task.moves[0]).why ?? ""}`;
      this.answered(move);
      this.#tell(heading, text, move.verdict ? "wrong" : "right");
      await this.#play(move, beside ? [{ ...move, kind: `${kind} paired` }, beside] : [{ ...move, kind }]);
    });
  }

  #reveal() {
    const { view, moves } = this.#task;
    const [best] = moves;
    this.#show(view);
    this.answered(null);
    this.#tell(`The best is ${best.name}`, `${this.#outcome(best)}. ${best.why}`, "shown");
    begin(() => this.#play(best, [{ ...best, kind: "best" }]));
  }

  /** The arrows and the square numbers stay those of the side that moved. */
  async #play(move, arrows) {
    const { position, turn } = this.#task.view;
    const { ply, view } = await ask("move", { position, move: move.move });
    await board.move(ply);
    display.show({ ...view, turn }, { arrows });
  }

  #outcome(move) {
    const { name } = this.#task;
    return `After ${move.name}, ${name === "You" ? "you win" : `${name} wins`} ${percent(move.win_chance, 1)}`;
  }

  #show(view) {
    display.cancelInput();
    display.show(view);
    showRoll(view.roll);
  }

  /** `mark` is one of `MARKS`, once there is an answer. */
  #tell(heading, text, mark = null) {
    const word = mark && html("strong", {}, html("i", { class: `mark ${mark}` }), MARKS[mark]);
    display.say(heading);
    display.notes([html("p", { id: "verdict", class: mark }, word, text)]);
    speak([MARKS[mark], heading, text].filter(Boolean).join(". "));
    this.#again.disabled = !mark;
  }
}
