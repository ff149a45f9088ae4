// Which kept games are a player's own, and what the server finds in each. A game is judged once, and the result kept.

import { wait } from "../activity.js";
import { allGames, loadJudgements, saveJudgement } from "../archive.js";
import { ifRefused, study } from "../connection.js";
import { keptGame, withoutProof } from "../keeping.js";
import { settings } from "../settings.js";
import { SIDES, TITLES } from "../sides.js";

const sideCalled = (name, { names }) => SIDES.find((side) => name && names[side]?.toLowerCase() === name.toLowerCase());

/** The side that `player` had in a game, if that is known. The empty name is this browser's own player. */
export const sideIn = (game, player = "") =>
  player ? sideCalled(player, game) : (game.own ?? sideCalled(settings.name, game));

/** What every screen calls a side of a kept game. */
export const nameIn = (game, side) => (side === sideIn(game) ? "You" : game.names[side] || TITLES[side]);

/** Whether the player won. It is null for a game with no result, or in which the player had no side. */
export const won = (game) => (game.winner && !game.undone && sideIn(game) ? game.winner === sideIn(game) : null);

export function resultOf(game) {
  if (game.undone) return "Result undone";
  if (!game.winner) return "No result";
  return won(game) === false ? "You lost" : `${nameIn(game, game.winner)} won`;
}

/**
 * The kept games, newest first, each with the `side` that `player` had in it. A game whose result was undone is left
 * out, since another holds the same moves.
 */
export async function keptGames(player = "") {
  const games = await wait(allGames());
  return games.filter(({ undone }) => !undone).map((game) => ({ ...game, side: sideIn(game, player) }));
}

const judgementOf = (source) => study("judge", source).catch(ifRefused(({ message }) => ({ problem: message })));

/** Gives each game its `judgement`, which has a `problem` if it failed, and then calls `judged` with the game's index. */
export async function judge(games, judged) {
  const known = await wait(loadJudgements(games.map(({ id }) => id)));
  const refusedRules = new Map();
  for (const [index, game] of games.entries()) {
    const { id, variant } = game;
    game.judgement = known[index] ?? refusedRules.get(variant);
    if (!game.judgement) {
      game.judgement = await judgementOf(withoutProof((await wait(keptGame(id))).source));
      if (!game.judgement.problem) await wait(saveJudgement(id, game.judgement));
      // If a game with no moves fails too, as when a download is missing, the others under these rules need not be tried.
      else if ((await judgementOf({ game: { start: `${variant} 0/0 light`, plies: [] } })).problem) {
        refusedRules.set(variant, game.judgement);
      }
    }
    judged(index);
  }
}

/** Those of `games` that could be judged, less files that repeat another's moves, and those that `failed`. */
export async function judgedGames(games, progress) {
  await judge(games, (index) => progress((index + 1) / games.length));
  const failed = games.filter(({ judgement }) => judgement.problem);
  const seen = new Set(games.filter(({ fileName }) => !fileName).map(({ judgement }) => judgement.moves));
  const isNew = ({ fileName, judgement: { moves } }) => !fileName || (!seen.has(moves) && seen.add(moves));
  return { judged: games.filter((game) => !game.judgement.problem && isNew(game)), failed };
}
