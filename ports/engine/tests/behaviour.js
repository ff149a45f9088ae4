// What needs no comparison with Python. Run with --expose-gc.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { load, variants } from "royal-game-of-ur";

const game = await load();
const quick = await load("quick");
const state = game.state({ light: [2, 6], dark: [7], roll: 1 });
const folder = "node_modules/royal-game-of-ur";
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
    [/state of finkel in a game of quick/, () => quick.bestMove(state)],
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
    [/not on this variant's path.*15/, () => game.tile("light", 15)],
    [/not on this variant's path/, () => game.hitChance(state, "dark", -1)],
    [/level must be from 1 to 10.*11/, () => game.level(11)],
    [/not a position.*"2-3"/, () => game.parse("2-3")],
    [/not a position/, () => game.parse("0/0 light\0 and more")],
    [/at most 1000 characters/, () => game.parse("é".repeat(1001))],
    [/must be text/, () => game.parse(state)],
    [/tile is not on its side's path/, () => game.parse("C3/0 light")],
    [/other rules/, () => quick.parse(String(state))],
    [/expected a parsed state/, () => game.fromJSON(JSON.stringify(state))],
    [/state of quick in a game of finkel/, () => game.fromJSON(quick.start().toJSON())],
    [/expected parsed dice/, () => game.diceFromJSON({ ...game.dice().toJSON(), stream: "12" })],
    [/dice of quick in a game of finkel/, () => game.diceFromJSON(quick.dice().toJSON())],
    [/later release/, () => game.diceFromJSON({ version: 2 })],
    [/perfect: true/, () => game.perfectMove(state)],
  ];
  for (const [message, call] of calls) assert.throws(call, message);
  const net = readFileSync(`${folder}/aseb.bin`);
  const empty = new WebAssembly.Module(readFileSync(`${folder}/ur.wasm`).subarray(0, 8));
  const loads = [
    [/"constructor": a name starts with one of finkel/, "constructor"],
    [/pieces must be from 1 to 7/, "finkel,pieces=8"],
    [/never roll 1/, "finkel,dice=0-0-1"],
    [/name must be text/, 5],
    [/evaluator must be "net" or "classic"/, "finkel", { evaluator: "perfect" }],
    [/no net is built in/, "finkel,dice=d6", { evaluator: "net" }],
    [/perfect moves need/, "finkel,dice=d6", { perfect: true }],
    [/perfect moves need/, "finkel", { evaluator: "classic", perfect: true }],
    [/cannot load ur.wasm from .*finkel.wasm.*that folder as { url }/, "finkel", { url: `${folder}/finkel.wasm` }],
    [/module must be/, "finkel", { module: empty }],
    [/cannot load aseb.bin: it is not the file/, "aseb", { files: { "aseb.bin": net.subarray(0, 1000) } }],
    [/cannot load finkel.bin: it is not the file/, "finkel", { files: { "finkel.bin": net } }],
    [/cannot load aseb.bin/, "aseb", { files: { "aseb.bin": Buffer.from(net).fill(0, 5000, 5010) } }],
  ];
  for (const [message, ...given] of loads) await assert.rejects(load(...given), message);
  assert.deepEqual(game.bestMove(state), { src: 6, dst: 7, capture: true, extraRoll: false });
});

test("the files come from a path, a URL, or the caller", async () => {
  const module = new WebAssembly.Module(readFileSync(`${folder}/ur.wasm`));
  const files = { "quick.bin": readFileSync(`${folder}/quick.bin`) };
  const url = new URL(`${folder}/`, import.meta.url);
  for (const options of [{ url: folder }, { url }, { url: url.href }, { module }, { module, files, url: "nowhere" }]) {
    const loaded = await load("quick", options);
    assert.equal(loaded.winChance(loaded.start()), quick.winChance(quick.start()));
  }
});

test("dice that this release saved go on", () => {
  const dice = game.diceFromJSON({ version: 1, variant: "finkel", stream: "9e0160293a33aaf7" });
  assert.deepEqual([dice.roll(), dice.roll(), dice.roll(), dice.roll(), dice.roll()], [2, 1, 4, 1, 2]);
});

test("a finished game and the other side's chance", () => {
  assert.deepEqual([variants.length, over.winner, over.legalMoves(), game.winChance(over)], [6, "light", [], 0]);
  assert.equal(game.winChance(state, { side: "dark" }), 1 - game.winChance(state));
});

test("games that take turns, or take the place of one that is gone, keep their own values", async () => {
  const names = ["finkel", "finkel,dice=d6", "finkel,pieces=6", "finkel,capture_rolls=yes"];
  const valueUnder = (rules) => rules.winChance(rules.parse("2,6/7 light"), { depth: 4 });
  const alone = [];
  for (const name of names)
    alone.push(valueUnder(await load(name, { url: `${"./".repeat(alone.length + 1)}${folder}` })));
  for (let round = 0; round < 8; round++) {
    const at = round % names.length;
    assert.equal(valueUnder(await load(names[at])), alone[at]);
    globalThis.gc();
    await new Promise((wake) => setTimeout(wake, 10));
    assert.equal(valueUnder(game), alone[0]);
  }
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
