// The games that the browser keeps, in IndexedDB, until the player deletes them.
//
// A game is written to localStorage first, which cannot be interrupted by closing the page, and leaves it once IndexedDB
// has it. Earlier releases kept their games there too, and those move over in the same way.
//
// A game's `source` is what the server needs to replay it: a `game` or a `file`. The rest is its summary: its `id`, when
// it was first `saved`, `variant`, `names`, `winner`, `length` in plies, the player's `own` side if any, a file's
// `fileName`, and whether it was `practice` or its result was `undone`.

import { archivedGame } from "./migrations.js";
import { entries, load, remove, save, warn } from "./storage.js";
import { openDB } from "./vendor/idb/index.js";

const PREFIX = "recent:";
const STORES = ["summaries", "sources", "judgements"]; // Apart, so that a list of games reads no moves.
const DELETED_KEPT = 200;

/** Runs `work` on the stores, whole or not at all. It opens a connection of its own, since Safari drops idle ones. */
async function transact(mode, work) {
  const upgrade = (database) => STORES.map((name) => database.createObjectStore(name));
  const database = await openDB("ur-games", 1, { upgrade });
  const transaction = database.transaction(STORES, mode);
  database.close(); // It waits for the transaction.
  const working = work(Object.fromEntries(STORES.map((name) => [name, transaction.objectStore(name)])));
  working.catch(() => transaction.abort()).catch(() => {}); // It may have aborted already.
  return (await Promise.all([working, transaction.done]))[0];
}

const read = (work, otherwise) =>
  transact("readonly", work).catch(() => {
    warn("This browser cannot open its store of games, so some may be missing. Nothing has been deleted.");
    return otherwise;
  });

/** Stores each of `games` that is new, or that `replaces` the one with its id. Returns how many it stored. */
export function storeGames(games, replaces) {
  return transact("readwrite", async ({ summaries, sources, judgements }) => {
    const store = async ({ source, ...summary }) => {
      const { id, saved, length } = summary;
      const old = await summaries.get(id);
      if (old && !replaces(summary, old)) return false;
      if (old && old.length !== length) await judgements.delete(id);
      await summaries.put({ ...summary, saved: old?.saved ?? saved }, id);
      await sources.put(source, id);
      return true;
    };
    return (await Promise.all(games.map(store))).filter(Boolean).length;
  });
}

const waiting = () => entries(PREFIX).map((entry) => archivedGame(entry.name.slice(PREFIX.length), entry));

/** Moves games over from localStorage. Returns those that have to stay there. */
async function settle() {
  const games = waiting();
  try {
    if (games.length) await storeGames(games, () => true);
  } catch {
    warn();
    return games;
  }
  const stored = new Set(games.map((game) => JSON.stringify(game))); // Another tab may have changed one meanwhile.
  for (const game of waiting()) if (stored.has(JSON.stringify(game))) remove(PREFIX + game.id);
  return [];
}

/** Keeps a game, in place of any with the same `id`. */
export function keepGame(id, game) {
  save(PREFIX + id, game);
  settle();
}

/** The summaries, newest first. */
export async function allGames() {
  const unsettled = await settle();
  const games = [...(await read(({ summaries }) => summaries.getAll(), [])), ...unsettled];
  return [...new Map(games.map((game) => [game.id, game])).values()].sort((a, b) => b.saved - a.saved);
}

/** The games of these `ids`, each with its source, or undefined. */
export async function loadGames(ids) {
  const unsettled = await settle();
  const stored = await read(({ summaries, sources }) => {
    const whole = async (id) => ({ ...(await summaries.get(id)), source: await sources.get(id) });
    return Promise.all(ids.map(whole));
  }, []);
  return ids.map((id, at) => unsettled.find((game) => game.id === id) ?? (stored[at]?.source && stored[at]));
}

export async function deleteGame(id) {
  remove(PREFIX + id);
  await transact("readwrite", (stores) => Promise.all(Object.values(stores).map((store) => store.delete(id))));
  save("deleted", [...(load("deleted") ?? []), id].slice(-DELETED_KEPT));
}

/** A finished game stays under Play, Streak or Online for a while, and must not come back from there. */
export const wasDeleted = (id) => load("deleted")?.includes(id);

/** What the server found in each of these games, or undefined. */
export const loadJudgements = (ids) => read(({ judgements }) => Promise.all(ids.map((id) => judgements.get(id))), []);

/** If it cannot be stored, it is worked out again. */
export const saveJudgement = (id, judgement) =>
  transact("readwrite", ({ judgements }) => judgements.put(judgement, id)).catch(() => {});
