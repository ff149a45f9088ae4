// What the library finds in the kept games: a player's habits and mistakes.

import { catalogue } from "../catalogue.js";
import { study } from "../connection.js";
import { recentGames } from "../recent.js";
import { settings } from "../settings.js";
import { SIDES } from "../sides.js";

const reports = new Map();

const sideCalled = (name, { names }) => SIDES.find((side) => name && names[side]?.toLowerCase() === name.toLowerCase());

/**
 * The kept games, newest first, each with the `side` that `player` had in it, if that is known. The empty name is this
 * browser's own player. A game whose result was undone is left out, since another holds the same moves.
 */
export const keptGames = (player = "") =>
  recentGames()
    .filter(({ undone }) => !undone)
    .map((game) => ({
      ...game,
      side: player ? sideCalled(player, game) : (game.own ?? sideCalled(settings.name, game)),
    }));

/** A game without the proof of its dice, which is most of an online one. */
function asked({ source: { game, ...file }, side }) {
  const plies = game?.plies.map(({ roll, move }) => ({ roll, move }));
  return { ...(game ? { game: { start: game.start, plies } } : file), side };
}

/** The report on as many of `games` as fit in a message. Where a game has no `side`, both count. */
export async function habitsIn(games) {
  const key = JSON.stringify(games.map(({ id, saved, side }) => [id, saved, side]));
  if (!reports.has(key)) {
    const sent = games.map(asked).reverse();
    while (JSON.stringify(sent).length > 0.95 * catalogue.limits.message_bytes) sent.shift();
    reports.set(key, await study("habits", { games: sent }));
  }
  return reports.get(key);
}
