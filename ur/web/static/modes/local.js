// A game at this screen, which casual play and streaks share. The browser keeps it, and its seed fixes every roll.

import { activitySignal, begin, pause } from "../activity.js";
import { showDice, showRoll } from "../board/dice.js";
import { catalogue } from "../catalogue.js";
import { ask } from "../connection.js";
import { display, READ_MS } from "../display.js";
import { primary } from "../dom.js";
import { keepPlayed, recordButtons } from "../keeping.js";
import { go } from "../navigation.js";
import { randomHex } from "../online/commit-reveal.js";
import { showCard, toast } from "../panels/notices.js";
import { firstIn } from "../sides.js";
import { watch } from "../storage.js";

const TURN_MS = 350; // Before the computer takes up the dice.

/** The stored form of game `number` of a series. */
export function newGame(variant, number, start = `${variant} 0/0 ${firstIn(number)}`) {
  return { variant, number, seed: randomHex(), start, position: start, plies: [], winner: null, resigned: null };
}

/** Keeps the game under Games, and returns its id there. */
export function keepGame(game, names, own, undone = undefined) {
  const ending = game.resigned && { reason: "resigned", loser: game.resigned };
  return keepPlayed(
    game.key ?? game.seed,
    { start: game.start, plies: game.plies, ending, ...names },
    { own, winner: game.winner, practice: game.practice, undone },
  );
}

/** Steps aside when another tab plays the game stored under `name`. */
export function yieldToOtherTabs(name, mode) {
  const stepAside = async () => {
    display.clearControls();
    showCard({ title: "Open in another tab", actions: [primary("Play here", () => go({ mode }))] });
  };
  watch(name, () => begin(stepAside), activitySignal());
}

/** The card of a game that has no winner, for the `reason` that `play` gave. `id` and `back` are as for `recordButtons`. */
export function stoppedCard(reason, again, id, back) {
  const actions = [primary("Play again", again), ...recordButtons(id, back)];
  return { title: "Game stopped", body: [reason, "It does not count."], actions };
}

/**
 * Plays `game` from its `view` to its end. Returns the last view, and why it `stopped` if that was with no winner.
 * `computer` has its `side`, what chooses its agent and the `basis` that was announced, or is null for two people.
 * `store()` is called on each change before it is shown, and `observe(view)` with each position that is on show.
 */
export async function play(game, view, { computer, store, observe = (_view) => {} }) {
  const randomness = () => ({ position: game.position, seed: game.seed, ply: game.plies.length });
  const show = (view) => {
    display.show(view, { last: game.plies.at(-1) });
    observe(view);
  };

  show(view);
  if (view.roll !== null && !game.winner) {
    if (game.position === game.start) showRoll(view.roll);
    else showDice({ ...(await ask("roll", randomness())), roll: view.roll });
  }

  const { plies: most } = catalogue.limits;
  const stopped = () => view.deadlock ?? (game.plies.length >= most ? `Nobody has won in ${most} moves.` : null);

  while (!game.winner && !stopped()) {
    const human = view.turn !== computer?.side;
    if (view.roll === null) {
      await (human ? display.askRoll(view.turn) : pause(TURN_MS));
      const thrown = await ask("roll", randomness());
      view = thrown.view;
      game.position = view.position;
      store();
      await display.showThrow(view.turn, { tips: thrown.tips, roll: view.roll });
      show(view);
    }

    let made;
    if (human) {
      made = await ask("move", { position: view.position, move: (await display.askMove(view)).move });
    } else {
      [made] = await Promise.all([ask("reply", { ...randomness(), ...computer }), pause(READ_MS)]);
      if (made.basis && made.basis !== computer.basis) toast(`The computer now plays ${made.basis}`);
      computer.basis = made.basis;
    }
    game.plies.push({ ...made.ply, options: view.moves.length });
    view = made.view;
    Object.assign(game, { position: view.position, winner: view.winner });
    store();
    await display.showPly(made.ply);
    show(view);
    if (game.winner) display.soundEnd(game.winner);
  }
  return { end: view, stopped: game.winner ? null : stopped() };
}
