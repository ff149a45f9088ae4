// Puzzles, one after another: new ones at the player's difficulty, the day's, or the player's own mistakes.

import { rulesOf } from "../catalogue.js";
import { habitsIn, keptGames } from "../coach/own-games.js";
import { difficulty, keepProgress, keepResult, progress } from "../coach/progress.js";
import { Refusal, study } from "../connection.js";
import { display } from "../display.js";
import { $, button } from "../dom.js";
import { go, here, stay } from "../navigation.js";
import { randomHex } from "../online/commit-reveal.js";
import { sentence, showCard } from "../panels/notices.js";
import { PuzzlePanel } from "../panels/puzzle-panel.js";
import { showPlayers } from "../panels/scoreboard.js";
import { settings } from "../settings.js";
import { other, TITLES } from "../sides.js";
import { Exercise } from "./exercise.js";

const DAY_MS = 86_400_000;
const DAILY = { variant: "finkel", difficulty: 3 };
const KINDS = { new: "Puzzle", daily: "Puzzle of the day", mine: "From your games" };

/** Goes to the next puzzle, after any changes to the player's choices. */
export function nextPuzzle(choices = {}) {
  keepProgress({ ...choices, current: null });
  go({ mode: "puzzles" });
}

/** The costliest mistake that has not been set, or else the one that was failed longest ago. */
async function nextMistake({ theme, results }) {
  const games = keptGames();
  if (!games.length) throw new Refusal("your mistakes become puzzles once you have finished a game");
  const { mistakes } = await habitsIn(games);
  const positions = mistakes.filter((each) => !theme || each.theme === theme).map(({ position }) => position);
  const failed = Object.keys(results).find((position) => !results[position] && positions.includes(position));
  const next = positions.find((position) => !(position in results)) ?? failed;
  if (next) return next;
  const which = theme ? " on this theme" : "";
  throw new Refusal(
    positions.length ? `you have put right every mistake${which}` : `your games have no mistake${which}`,
  );
}

/** The kind of puzzle that a place calls for, and what to ask the server. One from a link has no kind. */
async function wanted({ position, daily }, variant) {
  const { current, mine, theme, results } = progress();
  if (position) return [position === current?.position ? current.kind : null, { position }];
  if (daily) return ["daily", { ...DAILY, seed: Math.floor(Date.now() / DAY_MS) }];
  if (current && !(current.position in results)) return [current.kind, { position: current.position }];
  if (mine) return ["mine", { position: await nextMistake(progress()) }];
  const seed = parseInt(randomHex().slice(0, 12), 16);
  return ["new", { variant, theme: theme || null, difficulty: difficulty(), seed }];
}

export async function setPuzzle(place) {
  const chosen = await rulesOf(progress().variant ?? settings.variant);
  const panel = new PuzzlePanel(chosen, nextPuzzle);
  showWaiting();
  let kind, question, puzzle;
  try {
    [kind, question] = await wanted(place, chosen.name);
    puzzle = await study("puzzle", question);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return showNone(error.message, chosen, panel);
  }

  const { view, moves, why, theme } = puzzle;
  const { position, turn: own } = view;
  const rules = await rulesOf(view.variant);
  const players = { [own]: { name: "You" }, [other(own)]: { name: TITLES[other(own)] } };
  const analyse = () => go({ mode: "analysis", position, own, review: here });
  stay({ position });
  if (kind) keepProgress({ current: { position, kind } });

  display.open({ mode: "puzzles", rules, own, who: (side) => players[side].name, analyse });
  showPlayers(own, players, [KINDS[kind] ?? KINDS.new], `Difficulty ${puzzle.difficulty} · ${rules.title}`);
  panel.show(puzzle);
  const next = button("Next ›", () => nextPuzzle(), { "aria-keyshortcuts": "N" });
  let answered = false;
  const exercise = new Exercise(next, (move) => {
    if (!answered) keepResult(position, Boolean(move && !move.verdict), kind === "new");
    answered = true;
    next.classList.add("primary");
    panel.showAnswered(theme);
  });
  const again = position in progress().results ? " You have tried this one before." : "";
  const prompt = `You are ${own}, and have rolled ${view.roll}.${again}`;
  await exercise.set({ view, heading: "Find the best move", prompt, name: "You", moves, why });
}

/** Any last puzzle stays on show, so that the board does not flicker. */
function showWaiting() {
  if (document.body.dataset.mode === "puzzles") {
    display.cancelInput();
    display.say("Finding a puzzle…");
    for (const tool of $("tools").children) tool.disabled = true;
  } else {
    display.blank();
    showCard({ title: "Finding a puzzle…" });
  }
}

function showNone(reason, rules, panel) {
  display.open({ mode: "puzzles", rules, analyse: () => go({ mode: "analysis" }) });
  showPlayers("light", { light: { name: TITLES.light }, dark: { name: TITLES.dark } }, ["Puzzles"], rules.title);
  panel.show(null);
  const any = () =>
    nextPuzzle({ mine: false, theme: "", ...(!progress().mine && !progress().theme && { variant: "finkel" }) });
  showCard({
    title: "No puzzle",
    body: [sentence(reason)],
    actions: [button("Set another kind", any, { class: "primary" })],
  });
}
