// Keeping a game that has ended or a file that was opened, and what the player can then do with it.

import { keepGame, loadGames, wasDeleted } from "./archive.js";
import { backupOffer } from "./backup.js";
import { Refusal, request } from "./connection.js";
import { button, download } from "./dom.js";
import { go } from "./navigation.js";
import { digest } from "./online/commit-reveal.js";
import { localTime } from "./panels/figures.js";

const idOf = (key) => digest("recent", key).slice(0, 12);

/** Keeps a game that was played here, and returns its id. `game` has its `start`, `plies`, any `ending`, and names. */
export function keepPlayed(key, game, { own, winner, ...kind }) {
  const plies = game.plies.map(({ roll, move, note }) => ({ roll, move, note }));
  const names = { light: game.light, dark: game.dark };
  const [variant] = game.start.split(" ");
  const id = idOf(key);
  if (!wasDeleted(id)) keepGame(id, { source: { game: { ...game, plies } }, variant, names, winner, own, ...kind });
  return id;
}

/** Keeps a file, as the server has read it, and returns its id. */
export function keepFile(fileName, file, { start, variant, names, winner, plies: length }) {
  const id = idOf(file + start);
  keepGame(id, { source: { file, rules: start }, variant, names, winner, length, own: null, fileName });
  return id;
}

export async function keptGame(id) {
  const [game] = await loadGames([id]);
  if (!game) throw new Refusal("this browser does not hold that game. To pass a game on, use Share in its review");
  return game;
}

/** A source without the proof of its dice, which is most of an online game. */
export function withoutProof(source) {
  if (!source.game) return source;
  const { id: _id, note: _note, plies, ...game } = source.game;
  return { game: { ...game, plies: plies.map(({ roll, move }) => ({ roll, move })) } };
}

export async function downloadRecord(id) {
  const { source, saved } = await keptGame(id);
  const { name, text } = await request("record", { ...source, date: localTime(saved) });
  download(`${name}-${id.slice(0, 6)}.ur`, text);
}

/** For the card that ends a game. `back` is the mode to which the review returns. */
export function recordButtons(id, back) {
  if (wasDeleted(id)) return [];
  const review = button("Review", () => go({ mode: "review", id, back }));
  return [review, button("Download", () => downloadRecord(id)), backupOffer()];
}
