// What earlier releases stored in the browser, in today's form.

import { randomHex } from "./online/commit-reveal.js";

/**
 * Version 1 drew each secret at random. Its `keeper` is as random and was never sent, so it serves as the seed, and
 * the seed is then the same even if the browser loses the next save.
 */
function seededSeat(seat) {
  const { game, turn, keeper = randomHex() } = seat;
  let since = [1, 0];
  if (game) since = game.rematch ? [game.number + 1, 0] : [game.number, game.plies.length + (turn.secret ? 1 : 0)];
  return { ...seat, seed: keeper, since };
}

export function fromVersion1(name, value) {
  if (name.startsWith("room:")) return seededSeat(value);
  if (name === "game") return { ...value, own: value.level ? "light" : null };
  return value;
}

/** A game's entry in localStorage, as the archive holds it. Earlier releases marked fewer things. */
export function archivedGame(id, { saved, value }) {
  const { file, game } = value.source;
  if (file) return { fileName: "File", ...value, id, saved };
  return { ...value, id, saved, length: game.plies.length, practice: value.practice || !game.start.includes(" 0/0 ") };
}
