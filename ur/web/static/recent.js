// The recent games, which the browser keeps for review and download.

import { request } from "./connection.js";
import { button, download } from "./dom.js";
import { go } from "./navigation.js";
import { digest } from "./online/commit-reveal.js";
import { entries, load, remove, save } from "./storage.js";

const PREFIX = "recent:";
// Games that were played here and files that were opened each have these limits, so that neither pushes out the other.
const MAX_GAMES = 30;
const MAX_CHARACTERS = 1_000_000; // So that long ones leave room for the games under way.

const isFile = ({ source }) => Boolean(source?.file);

/**
 * Keeps a game, in place of any with the same `key`, and returns its id. `source` is what the server needs to replay
 * it: a `game` or a `file`. The rest is for the list: `variant`, `names`, `winner`, the player's `own` side if any,
 * a file's `fileName`, and whether the game was `practice` or its result was `undone`.
 */
export function keep(key, recent) {
  const id = digest("recent", key).slice(0, 12);
  if (JSON.stringify(load(PREFIX + id)) === JSON.stringify(recent)) return id;
  let room = MAX_CHARACTERS - JSON.stringify(recent).length;
  const others = entries(PREFIX).filter(({ name, value }) => name !== PREFIX + id && isFile(value) === isFile(recent));
  for (const [index, { name, size }] of others.entries()) {
    if (size > room || index + 1 >= MAX_GAMES) remove(name);
    else room -= size;
  }
  save(PREFIX + id, recent);
  return id;
}

/** Keeps a game that was played here. `game` has its `start`, its `plies`, any `ending`, and each side's name. */
export function keepPlayed(key, game, { own, winner, ...kind }) {
  const plies = game.plies.map(({ roll, move, note }) => ({ roll, move, note }));
  const names = { light: game.light, dark: game.dark };
  const [variant] = game.start.split(" ");
  return keep(key, { source: { game: { ...game, plies } }, variant, names, winner, own, ...kind });
}

export const recentGame = (id) => load(PREFIX + id);

/** Newest first, each with its `id` and the time when it was `saved`. */
export const recentGames = () =>
  entries(PREFIX).map(({ name, saved, value }) => ({ ...value, id: name.slice(PREFIX.length), saved }));

export async function downloadRecord(source) {
  const { name, text } = await request("record", source);
  download(name, text);
}

/** `back` is the mode to which the review returns. */
export function recordButtons(id, back) {
  const { source } = recentGame(id);
  return [button("Review", () => go({ mode: "review", id, back })), button("Download", () => downloadRecord(source))];
}
