// What needs no comparison with Python. Run with --expose-gc.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load, variants } from "royal-game-of-ur";

const game = await load();
const quick = await load("quick");
const state = game.state({ light: [2, 6], dark: [7], roll: 1 });
const over = game.state({ lightHome: 7, turn: "dark" });

test("bad input names its cause, and the engine still works", async () => {
  const calls = [
    [/not on this variant's path.*16/, () => game.state({ light: [16] })],
    [/not on this variant's path/, () => game.state({ light: [2 ** 32 + 1] })],
    [/light's square must be an integer, not "2"/, () => game.state({ light: ["2"] })],
    [/dark must be an array/, () => game.state({ dark: 7 })],
    [/too many pieces/, () => game.state({ light: Array(100).fill(0) })],
    [/one tile/, () => game.state({ light: [6], dark: [6] })],
    [/unknown option "light_home"/, () => game.state({ light_home: 1 })],
    [/turn must be "light" or "dark"/, () => game.state({ turn: 1 })],
    [/roll is impossible.*5/, () => state.withRoll(5)],
    [/roll is impossible/, () => game.state({ roll: -1 })],
    [/roll must be an integer/, () => state.withRoll(1.5)],
    [/key must be a BigInt/, () => game.fromKey(Number(state.key))],
    [/key must be a BigInt/, () => game.fromKey(state.key + 2n ** 64n)],
    [/no position/, () => quick.fromKey(state.key)],
    [/of finkel, not quick/, () => quick.bestMove(state)],
    [/expected a state/, () => game.bestMove(structuredClone(state))],
    [/must roll/, () => game.start().legalMoves()],
    [/game is over$/, () => game.bestMove(over)],
    [/illegal.*"dst":4/, () => state.play({ src: 2, dst: 4 })],
    [/a move is an object/, () => state.play("2-3")],
    [/a side must be/, () => state.squares("white")],
    [/depth must be from 1 to 32/, () => game.bestMove(state, { depth: 0 })],
    [/depth must be from 1 to 32/, () => game.analyse(state, { depth: 33 })],
    [/seconds must be/, () => game.bestMove(state, { seconds: 0 })],
    [/seconds must be.*Infinity/, () => game.bestMove(state, { seconds: Infinity })],
    [/level must be from 1 to 10/, () => game.bestMove(state, { level: 0 })],
    [/a level sets its own search/, () => game.bestMove(state, { level: 3, depth: 2 })],
    [/selective must be true or false/, () => game.bestMove(state, { selective: "no" })],
    [/expected an object of options/, () => game.bestMove(state, 5)],
    [/seed must be an integer/, () => game.dice("1")],
  ];
  for (const [message, call] of calls) assert.throws(call, message);
  await assert.rejects(load("constructor"), /unknown variant "constructor".*finkel/);
  await assert.rejects(load("aseb", { url: import.meta.resolve("royal-game-of-ur/quick.wasm") }), /holds quick/);
  await assert.rejects(load("aseb", { url: import.meta.url }), /cannot load aseb/);
  assert.deepEqual(game.bestMove(state), { src: 6, dst: 7, capture: true, extraRoll: false });
});

test("the rules, a finished game and the other side's chance", () => {
  assert.deepEqual({ ...game }, { variant: "finkel", pieces: 7, length: 14, rosettes: [4, 8, 14] });
  assert.deepEqual([variants.length, over.winner, over.legalMoves(), game.winChance(over)], [6, "light", [], 0]);
  assert.equal(game.winChance(state, { side: "dark" }), 1 - game.winChance(state));
});

test("a timed search uses its time and stops", () => {
  const started = performance.now();
  game.analyse(state, { seconds: 0.05 });
  assert.ok(performance.now() - started >= 49 && performance.now() - started < 5000);
});

test("the deepest search fits in the stack", () => {
  const late = game.state({ light: [13], dark: [12], lightHome: 6, darkHome: 6 });
  assert.ok(Math.abs(game.winChance(late, { depth: 32 }) - game.winChance(late, { depth: 12 })) < 0.001);
});

test("without a seed, dice and levels vary", () => {
  assert.ok(new Set(Array.from({ length: 200 }, () => game.dice().roll())).size > 1);
  const open = game.state({ light: [2], roll: 1 });
  assert.ok(new Set(Array.from({ length: 200 }, () => game.bestMove(open, { level: 1 }).src)).size > 1);
});

test("memory stays flat over a million calls", () => {
  const used = (calls) => {
    for (let call = 0; call < calls; call += 3) state.play(game.bestMove(state, { depth: 1 })).withRoll(2);
    globalThis.gc();
    return process.memoryUsage().heapUsed + process.memoryUsage().external;
  };
  const before = used(10_000);
  assert.ok(used(1_000_000) - before < 1e6);
});
