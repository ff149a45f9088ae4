// Puzzles, one after another: new ones at the player's difficulty, the day's, or the player's own mistakes.

import { rulesOf } from "../catalogue.js";
import { judgedGames, keptGames } from "../coach/own-games.js";
import { DAY_MS, dayResult, difficulty, keepProgress, keepResult, progress, today } from "../coach/progress.js";
import { ask, Refusal, study } from "../connection.js";
import { display } from "../display.js";
import { $, button, percent, primary } from "../dom.js";
import { go, here, stay } from "../navigation.js";
import { randomHex } from "../online/commit-reveal.js";
import { dateOf } from "../panels/figures.js";
import { sentence, showCard } from "../panels/notices.js";
import { PuzzlePanel } from "../panels/puzzle-panel.js";
import { showPlayers } from "../panels/scoreboard.js";
import { settings } from "../settings.js";
import { other, TITLES, UNNAMED } from "../sides.js";
import { prepareComputer } from "../solving.js";
import { Exercise } from "./exercise.js";

const DAILY = { variant: "finkel", difficulty: 3 };
const KINDS = { new: "Puzzle", daily: "Puzzle of the day", mine: "From your games" };

/** The mistakes that Next has passed over. They come back after the others. */
const skipped = new Set();
/** Why the server sets no puzzles under some rules. The mistakes under those must not block the rest. */
const refusals = new Map();

/** Goes to the next puzzle, after any changes to the player's choices. With `orFinkel`, rules that lack one give way. */
export function nextPuzzle(choices = {}, { orFinkel = false } = {}) {
  keepProgress({ ...choices, current: null });
  go({ mode: "puzzles", orFinkel });
}

/** The costliest mistake that has not been set, or else the one that was failed longest ago. */
async function nextMistake({ theme, results }) {
  const own = (await keptGames()).filter(({ side }) => side);
  if (!own.length) throw new Refusal("your mistakes become puzzles once you have finished a game");
  const games = own.filter(({ variant }) => !refusals.has(variant));
  if (!games.length) throw new Refusal(refusals.get(own[0].variant));
  const { judged, failed } = await judgedGames(games, (done) => {
    ($("card-title") ?? $("status")).textContent = `Going through your games: ${percent(done)}`;
  });
  if (!judged.length) throw new Refusal(failed[0].judgement.problem);
  const mistakes = judged
    .flatMap(({ side, judgement }) => judgement.sides[side].mistakes)
    .sort((a, b) => b.loss - a.loss);
  const positions = new Set(mistakes.filter((each) => !theme || each.theme === theme).map(({ position }) => position));
  const untried = [...positions].filter((position) => !(position in results));
  const missed = Object.keys(results).filter((position) => !results[position] && positions.has(position));
  const open = [...untried, ...missed];
  const next = open.find((position) => !skipped.has(position));
  if (next) return next;
  skipped.clear();
  const which = theme ? " on this theme" : "";
  if (open.length) throw new Refusal(`that was your last mistake${which}. Those that you skipped come back next time`);
  throw new Refusal(positions.size ? `you have put right every mistake${which}` : `your games have no mistake${which}`);
}

/** The puzzle that a place calls for, as `current` in the progress, and what to ask the server. A link's has no kind. */
async function wanted({ position, daily }, variant) {
  const { current, mine, theme } = progress();
  if (position) return [position === current?.position ? current : {}, { position }];
  if (daily)
    return [
      { kind: "daily", day: today() },
      { ...DAILY, seed: today() },
    ];
  if (current && !(current.position in progress().results)) return [current, { position: current.position }];
  if (mine) return [{ kind: "mine" }, { position: await nextMistake(progress()) }];
  const seed = parseInt(randomHex().slice(0, 12), 16);
  return [{ kind: "new" }, { variant, theme: theme || null, difficulty: difficulty(), seed }];
}

export async function setPuzzle(place) {
  showWaiting();
  const chosen = await rulesOf(progress().variant ?? settings.variant);
  const panel = new PuzzlePanel(chosen, nextPuzzle);
  let current, question, puzzle;
  try {
    [current, question] = await wanted(place, chosen.name);
    const { variant } = question.position ? await ask("view", question) : question;
    await prepareComputer(await rulesOf(variant), { level: "expert" }, []); // Puzzles have the same judge.
    puzzle = await study("puzzle", question);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (current?.kind === "mine") refusals.set(question.position.split(" ")[0], error.message);
    else if (place.orFinkel && chosen.name !== "finkel") keepProgress({ variant: "finkel" });
    else return showNone(error.message, chosen, panel);
    keepProgress({ current: null });
    return go({ mode: "puzzles" }, { replace: true });
  }

  const { view, moves, theme } = puzzle;
  const { position, turn: own } = view;
  const { kind, day } = current;
  const rules = await rulesOf(view.variant);
  const players = { [own]: { name: "You" }, [other(own)]: { name: TITLES[other(own)] } };
  stay({ position });
  if (kind) keepProgress({ current: { ...current, position } });

  function showTitle() {
    const date = day && dateOf(day * DAY_MS, { timeZone: "UTC" });
    const parts = [date || `Difficulty ${puzzle.difficulty}`, dayResult(day) ?? rules.title];
    showPlayers(own, players, [KINDS[kind] ?? KINDS.new], parts.join(" · "));
  }

  /** Once the answer has been seen, by any means, nothing more counts until the puzzle is set afresh. */
  function score(right) {
    if (current.answered) return;
    current.answered = true;
    if (kind) keepProgress({ current: { ...current, position } });
    if (day) keepProgress({ days: { [day]: progress().results[position] ?? right, ...progress().days } });
    keepResult(position, right, kind === "new");
  }

  function analyse() {
    score(false);
    go({ mode: "analysis", position, own, review: here });
  }

  function skip() {
    if (kind === "mine" && !current.answered) skipped.add(position);
    nextPuzzle();
  }

  display.open({ mode: "puzzles", rules, own, who: (side) => players[side].name, analyse });
  showTitle();
  panel.show(puzzle);
  const next = button("Next ›", skip, { "aria-keyshortcuts": "N" });
  const exercise = new Exercise(next, (move) => {
    score(Boolean(move && !move.verdict));
    next.classList.add("primary");
    showTitle();
    panel.showAnswered(theme);
  });
  const again = position in progress().results ? " You have seen this one before." : "";
  const prompt = `You are ${own}, and have rolled ${view.roll}.${again}`;
  exercise.set({ view, heading: "Find the best move", prompt, name: "You", moves });
}

/** Any last puzzle stays on show, so that the board does not flicker. */
function showWaiting() {
  if (document.body.dataset.mode === "puzzles") {
    display.cancelInput();
    display.say("Finding a puzzle…");
    for (const tool of $("tools").children) tool.disabled = true;
  } else {
    display.showOnly({ title: "Finding a puzzle…" });
  }
}

function showNone(reason, rules, panel) {
  refusals.clear();
  display.open({ mode: "puzzles", rules, analyse: () => go({ mode: "analysis" }) });
  showPlayers("light", UNNAMED, ["Puzzles"], rules.title);
  panel.show(null);
  const any = () =>
    nextPuzzle({ mine: false, theme: "", ...(!progress().mine && !progress().theme && { variant: "finkel" }) });
  showCard({ title: "No puzzle", body: [sentence(reason)], actions: [primary("Set another kind", any)] });
}
