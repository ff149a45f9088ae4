// One file that holds the player's games, streaks, puzzle results and settings, and merging it back in.

import { allGames, loadGames, storeGames } from "./archive.js";
import { mergeProgress } from "./coach/progress.js";
import { Refusal } from "./connection.js";
import { button, download, html } from "./dom.js";
import { digest } from "./online/commit-reveal.js";
import { localTime } from "./panels/figures.js";
import { mergeSettings } from "./settings.js";
import { entries, load, save } from "./storage.js";

const FORMAT = "ur backup";
const VERSION = 1;
const MAX_BYTES = 400e6; // A browser's longest string is about 500 MB.
const OFFER = { games: 5, milliseconds: 3 * 86_400_000 }; // Both must pass between one offer and the next.

const checksumOf = (content) => digest(JSON.stringify(content));

export async function backUp() {
  const games = await loadGames((await allGames()).map(({ id }) => id));
  const streaks = Object.fromEntries(entries("streak:").map(({ value }) => [value.variant, value]));
  const content = { games: games.filter(Boolean), streaks, puzzles: load("puzzles"), settings: load("settings") };
  const text = JSON.stringify({ format: FORMAT, version: VERSION, checksum: checksumOf(content), content });
  download(`ur-backup-${localTime(Date.now()).replace(/\D/g, "-")}.json`, text);
  save("backup-offered", Date.now());
}

/** By its first words, so that one which is cut short is known too. */
export const isBackup = async (file) => (await file.slice(0, 100).text()).includes(`"${FORMAT}"`);

async function contentOf(file) {
  if (!(await isBackup(file))) throw new Refusal("it is not a backup. For a single game, use Open a saved game");
  if (file.size > MAX_BYTES) throw new Refusal(`it is too large: the most is ${MAX_BYTES / 1e6} MB`);
  const { version, checksum, content } = await new Response(file).json().catch(() => ({}));
  if (version > VERSION) throw new Refusal("it comes from a later version of this page");
  if (checksum !== checksumOf(content)) throw new Refusal("it is damaged, or was cut short");
  return content;
}

/** A stored streak's `wins` and `best` are as they stood before its game. */
function runOf({ wins, winner }) {
  if (!winner) return wins;
  return winner === "light" ? wins + 1 : 0;
}

/** The other run takes over only if it is both later and at least as long, so none is lost, and no lost one returns. */
function mergedStreak(ours, theirs) {
  if (!ours) return theirs;
  const [kept, dropped] = theirs.number > ours.number && runOf(theirs) >= runOf(ours) ? [theirs, ours] : [ours, theirs];
  return kept.seed === dropped.seed ? kept : { ...kept, best: Math.max(kept.best, dropped.best, runOf(dropped)) };
}

/** Merges a backup in, and returns how many games that added. A file that is refused changes nothing. */
export async function restore(file) {
  const { games, streaks, puzzles, settings } = await contentOf(file);
  const added = await storeGames(games, (theirs, ours) => theirs.length > ours.length).catch(() => {
    throw new Refusal("this browser's storage is full or switched off");
  });
  for (const [variant, streak] of Object.entries(streaks)) {
    save(`streak:${variant}`, mergedStreak(load(`streak:${variant}`), streak));
  }
  mergeProgress(puzzles);
  mergeSettings(settings);
  return added;
}

let persisting = null;

/** Asks the browser, once a visit, never to clear the page's data by itself. Over plain HTTP it cannot be asked. */
export function isPersistent() {
  persisting ??= Promise.resolve(navigator.storage?.persist()).catch(() => false);
  return persisting;
}

export const AT_RISK = "This browser may clear your games by itself, as Safari does after a week without a visit.";

/** An element that shows now and then, where the browser has not promised to keep the games. */
export function backupOffer() {
  const link = button("Back up", backUp, { class: "link" });
  const offer = html("p", { class: "offer quiet", hidden: "" }, `${AT_RISK} `, link);
  const offered = load("backup-offered") ?? 0;
  isPersistent().then(async (safe) => {
    if (safe || Date.now() - offered < OFFER.milliseconds) return;
    offer.hidden = (await allGames()).filter(({ saved }) => saved > offered).length < OFFER.games;
    if (offer.offsetParent) save("backup-offered", Date.now());
  });
  return offer;
}
