// The player's choices and results in puzzles, which the browser keeps.

import { catalogue } from "../catalogue.js";
import { load, save } from "../storage.js";

export const DAY_MS = 86_400_000;

const ENTRY = "puzzles";
const MAX_RESULTS = 10_000;
// A right answer climbs one step and a wrong one falls two, which settles where two answers in three are right.
const [UP, DOWN, STEPS_A_DIFFICULTY] = [1, 2, 3];

/**
 * `mine` chooses the player's own mistakes over new puzzles. `current` is the `position` last set, with its `kind`:
 * new, mine or daily, a daily one's `day`, and whether it is `answered`. `results` has whether each position was last
 * answered rightly, the latest last, and `days` whether each daily puzzle was solved at the first try.
 */
const DEFAULTS = {
  variant: null,
  theme: "",
  mine: false,
  current: null,
  steps: 0,
  tried: 0,
  solved: 0,
  run: 0,
  results: {},
  days: {},
};

export const progress = () => ({ ...DEFAULTS, ...load(ENTRY) });

export const keepProgress = (changes) => save(ENTRY, { ...progress(), ...changes });

export const difficulty = () => 1 + Math.floor(progress().steps / STEPS_A_DIFFICULTY);

export const today = () => Math.floor(Date.now() / DAY_MS);

/** How a day's puzzle went, if it has been answered. */
export const dayResult = (day) => ({ true: "✓ Solved", false: "✗ Missed" })[progress().days[day]];

/** Only the first answer to a position counts in the score, and only a `rated` one moves the difficulty. */
export function keepResult(position, right, rated) {
  const { steps, tried, solved, run, results } = progress();
  const { [position]: earlier, ...others } = results;
  const kept = [...Object.entries(others), [position, right]].slice(-MAX_RESULTS);
  keepProgress({ results: Object.fromEntries(kept) });
  if (earlier !== undefined) return;
  const climbed = Math.max(0, Math.min(steps + (right ? UP : -DOWN), catalogue.difficulties * STEPS_A_DIFFICULTY - 1));
  keepProgress({ tried: tried + 1, solved: solved + right, run: right ? run + 1 : 0, steps: rated ? climbed : steps });
}

/** Adds the results from a backup. A position that both have counts once. */
export function mergeProgress(backup) {
  const [ours, theirs] = [progress(), { ...DEFAULTS, ...backup }];
  const shared = Object.keys(theirs.results).filter((position) => position in ours.results);
  keepProgress({ days: { ...theirs.days, ...ours.days } });
  if (shared.length === Object.keys(theirs.results).length) return;
  const solvedInBoth = shared.filter((position) => ours.results[position]).length;
  keepProgress({
    ...(theirs.tried > ours.tried && { ...theirs, days: progress().days, current: ours.current }),
    results: { ...theirs.results, ...ours.results },
    tried: ours.tried + theirs.tried - shared.length,
    solved: Math.max(ours.solved + theirs.solved - solvedInBoth, ours.solved, theirs.solved),
  });
}
