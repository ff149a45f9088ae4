// Reads Python's results for some games from standard input, and prints its own in the same form.

import { readFileSync } from "node:fs";
import { load } from "royal-game-of-ur";

const SIDES = ["light", "dark"];
const listed = (move) => [move.src, move.dst, move.capture, move.extraRoll];
const reparsed = (value) => JSON.parse(JSON.stringify(value));

function answersFor(game, { key, saved, best }, number) {
  const state = game.fromKey(BigInt(key));
  const unrolled = game.fromJSON({ ...saved, roll: null });
  const found = {
    key: String(game.fromJSON(saved).key),
    saved: state,
    hits: SIDES.map((side, at) => game.hitChance(state, side, (number + at) % (game.length + 2))),
    moves: state.legalMoves().map((move) => [...listed(move), String(state.play(move).key)]),
    level: listed(game.bestMove(state, { level: (number % 10) + 1, seed: number })),
    best: [listed(game.bestMove(state, { depth: 3 }))],
    choices: game.analyse(state, { depth: 1 + (number % 3) }).map((each) => [...listed(each.move), each.winChance]),
    chances: [game.winChance(state, { depth: 2 }), game.winChance(unrolled, { depth: number % 3 })],
  };
  if (game.evaluator === "net") found.perfect = listed(game.perfectMove(state));
  if (best.length > 1) {
    found.best.push(listed(game.bestMove(state)), listed(game.bestMove(state, { depth: 6, selective: true })));
    found.chances.push(game.winChance(state));
  }
  return found;
}

/** The dice are saved and restored before every other roll. */
function rollsOf(game, seed, length) {
  let dice = game.dice(BigInt(seed));
  return Array.from({ length }, (_, at) => {
    if (at % 2) dice = game.diceFromJSON(reparsed(dice));
    return dice.roll();
  });
}

const games = [];
for (const expected of JSON.parse(readFileSync(0, "utf8"))) {
  const [name, evaluator] = expected.load;
  const game = await load(name, { evaluator: evaluator ?? undefined, perfect: expected.rules.evaluator === "net" });
  const rolls = Object.entries(expected.rolls).map(([seed, { length }]) => [seed, rollsOf(game, seed, length)]);
  games.push({
    load: expected.load,
    rules: game,
    tiles: SIDES.flatMap((side) => Array.from({ length: game.length }, (_, at) => game.tile(side, at + 1))),
    rolls: Object.fromEntries(rolls),
    answers: expected.answers.map((answers, number) => answersFor(game, answers, number)),
  });
}
console.log(JSON.stringify(games));
