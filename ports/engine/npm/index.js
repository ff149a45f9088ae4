// The package's public names, which index.d.ts documents.

import { VARIANTS } from "./built.js";
import { flag, integer, only, SIDES, shown, sideNumber, text } from "./checks.js";
import { DEPTH_ZERO, Engine, ERRORS, MAX_LEVEL, NONE } from "./engine.js";
import { Instance } from "./instance.js";

const DICE_VERSION = 1;

export const variants = Object.freeze(VARIANTS);

export async function load(variant = "finkel", options = {}) {
  const { evaluator, perfect = false } = only(options, ["evaluator", "perfect", "url", "module", "files"]);
  if (![undefined, "net", "classic"].includes(evaluator)) {
    throw new TypeError(`evaluator must be "net" or "classic", not ${shown(evaluator)}`);
  }
  const instance = await Instance.for(options);
  const engine = new Engine(instance, text(variant, "a variant's name"), evaluator);
  const names = [engine.fileIn("nets")];
  if (flag(perfect, "perfect")) {
    names.push(engine.fileIn("corrections") ?? engine.check(ERRORS.noPerfectMoves, { variant, evaluator }));
  }
  engine.take(...(await Promise.all(names.map((name) => name && instance.addressOf(name, options)))));
  return new Game(engine);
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

  toString() {
    return this.#engine.notation(this.key);
  }

  toJSON() {
    const { variant, turn, roll, winner } = this;
    const [light, dark] = SIDES.map((_, side) => this.#engine.piecesOf(this.key, side));
    return { position: String(this), variant, turn, roll, winner, light, dark };
  }
}

class Game {
  #engine;

  constructor(engine) {
    const { rosettes, ...rules } = engine.rules;
    const squares = Array.from({ length: rules.length }, (_, index) => index + 1);
    this.#engine = engine;
    Object.assign(this, rules);
    this.rosettes = Object.freeze(squares.filter((square) => (rosettes >> square) & 1));
    this.rollChances = Object.freeze(engine.rollChances());
    Object.freeze(this);
  }

  tile(side, square) {
    return this.#engine.tile(sideNumber(side), integer(square, "a square"), { square });
  }

  hitChance(state, side, square) {
    return this.#engine.hitChance(this.#keyOf(state), sideNumber(side), integer(square, "a square"), { square });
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

  parse(notation) {
    return new State(this.#engine, this.#engine.parse(text(notation, "a position")));
  }

  fromJSON(parsed) {
    const { light, dark, turn, roll } = parsed ?? {};
    const setUp = { light: light?.squares, dark: dark?.squares, lightHome: light?.home, darkHome: dark?.home, turn };
    if (Object.values(setUp).includes(undefined)) throw new TypeError(`expected a parsed state, not ${shown(parsed)}`);
    this.#checkVariant(parsed, "state");
    return this.state({ ...setUp, roll });
  }

  dice(seed) {
    return this.#dice(this.#stream(seed));
  }

  diceFromJSON(parsed) {
    if (parsed?.version > DICE_VERSION) throw new Error("a later release saved these dice: upgrade the package");
    if (parsed?.version !== DICE_VERSION || !/^[0-9a-f]{16}$/.test(parsed.stream)) {
      throw new TypeError(`expected parsed dice, not ${shown(parsed)}`);
    }
    this.#checkVariant(parsed, "dice");
    return this.#dice(BigInt(`0x${parsed.stream}`));
  }

  level(level, seed) {
    if (integer(level, "level") < 1 || level > MAX_LEVEL) this.#engine.check(ERRORS.badLevel, { level });
    const asked = { level, stream: this.#stream(seed) };
    return { move: (state) => this.#engine.bestMove(this.#keyOf(state), asked) };
  }

  perfectMove(state) {
    return this.#engine.perfectMove(this.#keyOf(state));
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
    this.#checkVariant(state, "state");
    return state.key;
  }

  #checkVariant({ variant }, what) {
    if (variant !== this.variant) throw new Error(`cannot use the ${what} of ${variant} in a game of ${this.variant}`);
  }

  #dice(stream) {
    return {
      roll: () => {
        const [roll, next] = this.#engine.roll(stream);
        stream = next;
        return roll;
      },
      toJSON: () => ({ version: DICE_VERSION, variant: this.variant, stream: stream.toString(16).padStart(16, "0") }),
    };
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
