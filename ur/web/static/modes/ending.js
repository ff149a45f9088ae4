// A game that is over: its result on a card, and under that the board, which steps back through the moves.

import { ask } from "../connection.js";
import { display } from "../display.js";
import { button } from "../dom.js";
import { listMoves, markMove } from "../panels/move-list.js";
import { hideCard, showCard } from "../panels/notices.js";

/**
 * `card` is as for `showCard`, and `end` is the view after the last of the `plies`.
 * `tools` are buttons that stay, and `observe(view)` is called with each position that is stepped to.
 */
export function showEnd(card, plies, end, { tools = [], observe = (_view) => {} } = {}) {
  let played = plies.length;

  function close() {
    hideCard();
    display.takeFocus();
  }

  async function visit(wanted) {
    const count = Math.max(0, Math.min(wanted, plies.length));
    played = count;
    close();
    const view = count < plies.length ? await ask("view", { position: plies[count].position }) : end;
    if (count !== played || !result.isConnected) return; // A rematch may have begun meanwhile.
    display.recall(view, plies[count - 1]);
    markMove(count - 1);
    observe(view);
  }

  const stepper = (text, label, key, step) =>
    button(text, () => visit(played + step), { class: "stepper", "aria-label": label, "aria-keyshortcuts": key });
  const result = button("Result", () => showCard({ ...card, close }));
  display.tools([
    ...tools,
    stepper("‹", "Previous move", "ArrowLeft", -1),
    stepper("›", "Next move", "ArrowRight", 1),
    result,
  ]);
  listMoves(plies, (index) => {
    visit(index + 1);
    display.scrollIntoView();
  });
  display.say(card.title);
  showCard({ ...card, close });
}
