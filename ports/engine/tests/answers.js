// Reads Python's results for a variant from standard input, and prints its own in the same form.

import { readFileSync } from "node:fs";
import { load } from "royal-game-of-ur";

const game = await load(process.argv[2]);
const expected = JSON.parse(readFileSync(0, "utf8"));
const listed = (move) => [move.src, move.dst, move.capture, move.extraRoll];

function answersFor({ key }, number) {
  const state = game.fromKey(BigInt(key));
  const [light, dark] = ["light", "dark"].map((side) => [state.squares(side), state.waiting(side), state.home(side)]);
  const setUp = { light: light[0], dark: dark[0], lightHome: light[2], darkHome: dark[2], turn: state.turn };
  const found = {
    key: String(game.state({ ...setUp, roll: state.roll }).key),
    sides: [light, dark],
    moves: state.legalMoves().map((move) => [...listed(move), String(state.play(move).key)]),
    level: listed(game.bestMove(state, { level: (number % 10) + 1, seed: number })),
    best: [listed(game.bestMove(state, { depth: 3 }))],
    choices: game.analyse(state, { depth: 1 + (number % 3) }).map((each) => [...listed(each.move), each.winChance]),
    chances: [game.winChance(state, { depth: 2 }), game.winChance(game.state(setUp), { depth: number % 3 })],
  };
  if (number % 10 === 0) {
    found.best.push(listed(game.bestMove(state)), listed(game.bestMove(state, { depth: 6, selective: true })));
    found.chances.push(game.winChance(state));
  }
  return found;
}

const rolls = Object.entries(expected.rolls).map(([seed, { length }]) => {
  const dice = game.dice(BigInt(seed));
  return [seed, Array.from({ length }, () => dice.roll())];
});
console.log(JSON.stringify({ rolls: Object.fromEntries(rolls), answers: expected.answers.map(answersFor) }));
