// The one rule that the page holds: how dice turn randomness into a roll. A server that supplied it could load them.

import { range } from "../dom.js";

/** For each kind of dice, the roll for each number of marked tips. */
const ROLLS = { "four-binary": [0, 1, 2, 3, 4], "three-binary-0-max": [4, 1, 2, 3] };

/** The `tips` and the `roll` that a digest gives. */
export function throwOf(dice, randomness) {
  const bits = parseInt(randomness.slice(0, 2), 16);
  const tips = range(ROLLS[dice].length - 1).map((die) => Boolean((bits >> die) & 1));
  return { tips, roll: ROLLS[dice][tips.filter(Boolean).length] };
}

/** The same rule, as both players are shown it. */
export function diceInWords(dice) {
  const [none, ...others] = ROLLS[dice];
  return `A roll counts the marked tips of ${others.length} dice${none ? `, and none counts as ${none}` : ""}.`;
}
