// The one rule that the page holds: how dice turn randomness into a roll. A server that supplied it could load them.
// So the roll, and the words that both players are shown, follow from the name of the dice and from nothing else.

import { either, range } from "../dom.js";

/** For each kind of dice with marked tips, the roll for each number of those that show. */
const ROLLS = {
  "four-binary": [0, 1, 2, 3, 4],
  "three-binary-0-max": [4, 1, 2, 3],
  "three-binary": [0, 1, 2, 3],
  "four-binary-0-max": [5, 1, 2, 3, 4],
};
const WEIGHTS = { d4: "0-1-1-1-1", d6: "0-1-1-1-1-1-1" };

/** For any other dice, the roll that each of their equally likely throws gives, lowest first. */
const throwsOf = (dice) =>
  (WEIGHTS[dice] ?? dice).split("-").flatMap((weight, roll) => range(Number(weight)).map(() => roll));

/** The `tips`, if the dice have any, and the `roll` that a digest gives. */
export function throwOf(dice, randomness) {
  if (!ROLLS[dice]) {
    const throws = throwsOf(dice);
    return { tips: [], roll: throws[Number((BigInt(`0x${randomness}`) * BigInt(throws.length)) >> 256n)] };
  }
  const bits = parseInt(randomness.slice(0, 2), 16);
  const tips = range(ROLLS[dice].length - 1).map((die) => Boolean((bits >> die) & 1));
  return { tips, roll: ROLLS[dice][tips.filter(Boolean).length] };
}

/** The same rule, as both players are shown it. */
export function diceInWords(dice) {
  if (ROLLS[dice]) {
    const [none, ...others] = ROLLS[dice];
    return `A roll counts the marked tips of ${others.length} dice${none ? `, and none counts as ${none}` : ""}.`;
  }
  const throws = throwsOf(dice);
  const rolls = [...new Set(throws)];
  if (rolls.length === 1) return `A roll is always ${rolls[0]}.`;
  if (rolls.length === throws.length) return `A roll is ${either(rolls)}, each as likely.`;
  const odds = (roll) => `${roll} (${throws.filter((each) => each === roll).length} in ${throws.length})`;
  return `A roll is ${either(rolls.map(odds))}.`;
}
