// The package's public names, which index.d.ts documents.

import { flag, integer, only, SIDES, shown, sideNumber } from "./checks.js";
import { DEPTH_ZERO, Engine, ERRORS, NONE } from "./engine.js";
import files from "./variants.js";

export const variants = Object.freeze(Object.keys(files));

export async function load(variant = "finkel", options = {}) {
  if (!variants.includes(variant)) {
    throw new Error(`unknown variant ${shown(variant)}: this package has ${variants.join(" ")}`);
  }
  const url = only(options, ["url"]).url ?? files[variant]();
  const imports = { env: { milliseconds: () => performance.now() } };
  let instance;
  try {
    ({ instance } = await WebAssembly.instantiate(await read(url), imports));
  } catch (cause) {
    throw new Error(`cannot load ${variant} from ${url}: ${cause.message}`, { cause });
  }
  const engine = new Engine(instance);
  if (String(files[engine.rules.variant]?.()) !== String(files[variant]())) {
    throw new Error(`${url} holds ${engine.rules.variant}, not ${variant}`);
  }
  return new Game(engine);
}

async function read(url) {
  // Node cannot fetch a file. An `import` of its module would trouble bundlers.
  const fs = globalThis.process?.getBuiltinModule?.("fs");
  if (fs && String(url).startsWith("file:")) return fs.readFileSync(new URL(url));
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.arrayBuffer();
}

class State {
  #engine;

  constructor(engine, key) {
    const { turn, roll, winner } = engine.positionOf(key);
    this.#engine = engine;
    this.variant = engine.rules.variant;
    this.key = key;
    this.turn = SIDES[turn];
    this.roll = roll === NONE ? null : roll;
    this.winner = winner === NONE ? null : SIDES[winner];
    Object.freeze(this);
  }

  squares(side) {
    return this.#engine.piecesOf(this.key, sideNumber(side)).squares;
  }

  waiting(side) {
    return this.#engine.piecesOf(this.key, sideNumber(side)).waiting;
  }

  home(side) {
    return this.#engine.piecesOf(this.key, sideNumber(side)).home;
  }

  withRoll(roll) {
    return new State(this.#engine, this.#engine.withRoll(this.key, integer(roll, "a roll"), { roll }));
  }

  legalMoves() {
    return this.#engine.legalMoves(this.key);
  }

  play(move) {
    if (typeof move !== "object" || move === null) {
      throw new TypeError(`a move is an object such as { src: 2, dst: 5 }, not ${shown(move)}`);
    }
    const { src, dst, capture = false, extraRoll = false } = move;
    const squares = [integer(src, "a move's src"), integer(dst, "a move's dst")];
    const fields = [...squares, flag(capture, "capture"), flag(extraRoll, "extraRoll")];
    return new State(this.#engine, this.#engine.play(this.key, fields, move));
  }
}

class Game {
  #engine;

  constructor(engine) {
    const { rosettes, ...rules } = engine.rules;
    const squares = Array.from({ length: rules.length }, (_, index) => index + 1);
    this.#engine = engine;
    Object.assign(this, rules, { rosettes: Object.freeze(squares.filter((square) => (rosettes >> square) & 1)) });
    Object.freeze(this);
  }

  start() {
    return new State(this.#engine, this.#engine.start());
  }

  state(setUp = {}) {
    const { turn = "light", roll } = only(setUp, ["light", "dark", "lightHome", "darkHome", "turn", "roll"]);
    const sides = SIDES.map((side) => {
      const { [side]: squares = [], [`${side}Home`]: home = 0 } = setUp;
      if (!Array.isArray(squares)) throw new TypeError(`${side} must be an array of squares, not ${shown(squares)}`);
      const checked = Array.from(squares, (square) => integer(square, `${side}'s square`));
      return { squares: checked, home: integer(home, `${side}Home`) };
    });
    const key = this.#engine.keyOf({ sides, turn: sideNumber(turn, "turn"), roll: NONE }, setUp);
    const state = new State(this.#engine, key);
    return roll === undefined || roll === null ? state : state.withRoll(roll);
  }

  fromKey(key) {
    if (typeof key !== "bigint" || key !== BigInt.asUintN(64, key)) {
      throw new TypeError(`a key must be a BigInt from 0 to 2n ** 64n - 1n, not ${shown(key)}`);
    }
    return new State(this.#engine, key);
  }

  dice(seed) {
    let stream = this.#stream(seed);
    return {
      roll: () => {
        const [roll, next] = this.#engine.roll(stream);
        stream = next;
        return roll;
      },
    };
  }

  bestMove(state, options = {}) {
    const { selective = false, level, seed } = only(options, ["depth", "seconds", "selective", "level", "seed"]);
    const asked = this.#limits(options);
    asked.selective = flag(selective, "selective");
    if (level !== undefined) asked.level = integer(level, "level") || this.#engine.check(ERRORS.badLevel, options);
    if (level !== undefined || seed !== undefined) asked.stream = this.#stream(seed);
    return this.#engine.bestMove(this.#keyOf(state), asked, options);
  }

  analyse(state, options = {}) {
    return this.#engine.analyse(this.#keyOf(state), this.#limits(only(options, ["depth", "seconds"])), options);
  }

  winChance(state, options = {}) {
    const key = this.#keyOf(state);
    const { side = state.turn } = only(options, ["depth", "seconds", "side"]);
    const own = SIDES[sideNumber(side, "side")] === state.turn;
    const chance = this.#engine.winChance(key, this.#limits(options), options);
    return own ? chance : 1 - chance;
  }

  #keyOf(state) {
    if (!(state instanceof State)) {
      throw new TypeError(`expected a state, not ${shown(state)}; game.fromKey(key) makes one from its key`);
    }
    if (state.variant !== this.variant) throw new Error(`the state is of ${state.variant}, not ${this.variant}`);
    return state.key;
  }

  // In ur.h a 0 means the default, so a 0 that the user gives needs care.
  #limits(options) {
    const { depth, seconds } = options;
    if (seconds !== undefined && !(typeof seconds === "number" && seconds > 0)) {
      this.#engine.check(ERRORS.badSeconds, options);
    }
    return { seconds: seconds ?? 0, depth: depth === undefined ? 0 : integer(depth, "depth") || DEPTH_ZERO };
  }

  #stream(seed) {
    if (seed === undefined || seed === null) return crypto.getRandomValues(new BigUint64Array(1))[0];
    if (typeof seed !== "bigint") integer(seed, "seed");
    return this.#engine.seeded(BigInt(seed));
  }
}
