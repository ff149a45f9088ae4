// The calls of ur.h over one WebAssembly instance, with its structs as plain values.

import { shown } from "./checks.js";

// ur.h's structs are ints, apart from a few 64-bit fields. These are their sizes in ints.
const PIECES = 10;
const POSITION = 2 * PIECES + 3;
const MOVE = 4;
const CHOICE = MOVE + 2;
const MAX_PIECES = 7;
// Where arguments and results lie in the scratch memory, in ints. Each is even, for the sake of 64-bit values.
const OUT = 0;
const IN = 48;
const COUNT = 72;
const RANDOM = 74;
const SCRATCH = 76;

export const NONE = -1; // UR_NOBODY and UR_NO_ROLL
export const DEPTH_ZERO = -32768;
export const ERRORS = { badSeconds: 14, badLevel: 15 };

export class Engine {
  #c;
  #engine;
  #scratch;
  #ints;
  #doubles;
  #words;

  constructor(instance) {
    const c = instance.exports;
    this.#c = c;
    this.#engine = c.ur_open(c.ur_variant(0));
    this.#scratch = c.calloc(SCRATCH, 4);
    if (!this.#engine || !this.#scratch) throw new Error("there is not enough memory for an engine");
    // The memory never grows after this, so these views stay valid.
    this.#ints = new Int32Array(c.memory.buffer, this.#scratch, SCRATCH);
    this.#doubles = new Float64Array(c.memory.buffer, this.#scratch, SCRATCH / 2);
    this.#words = new BigUint64Array(c.memory.buffer, this.#scratch, SCRATCH / 2);
    c.ur_rules_of(this.#engine, this.#at(OUT));
    const [name, pieces, length, rosettes] = this.#ints;
    this.rules = { variant: this.#text(name), pieces, length, rosettes };
  }

  /** Throws the error with this code, unless it is 0. `given` is what the user passed, to be shown. */
  check(code, given = {}) {
    if (!code) return;
    const message = this.#text(this.#c.ur_message(code));
    throw new Error(Object.keys(given).length ? `${message}: ${shown(given)}` : message);
  }

  start() {
    this.#c.ur_start(this.#engine, this.#at(OUT));
    return this.#words[OUT];
  }

  keyOf({ sides, turn, roll }, given) {
    sides.forEach(({ squares, home }, side) => {
      this.#ints.set([squares.length, ...squares.slice(0, MAX_PIECES)], IN + side * PIECES);
      this.#ints[IN + side * PIECES + 1 + MAX_PIECES] = home;
    });
    this.#ints.set([turn, roll], IN + 2 * PIECES);
    this.check(this.#c.ur_key_of(this.#engine, this.#at(IN), this.#at(OUT)), given);
    return this.#words[OUT];
  }

  positionOf(key) {
    this.check(this.#c.ur_position_of(this.#engine, key, this.#at(OUT)), { key });
    const ints = this.#ints;
    return { turn: ints[POSITION - 3], roll: ints[POSITION - 2], winner: ints[POSITION - 1] };
  }

  piecesOf(key, side) {
    this.positionOf(key);
    const [count, ...rest] = this.#ints.subarray(side * PIECES, (side + 1) * PIECES);
    return { squares: rest.slice(0, count), home: rest[MAX_PIECES], waiting: rest[MAX_PIECES + 1] };
  }

  /** The stream for a BigInt: as in Python, the hash of its sign and then of its magnitude, 64 bits at a time. */
  seeded(seed) {
    let stream = BigInt(seed < 0n);
    let rest = seed < 0n ? -seed : seed;
    do {
      stream = this.#c.ur_absorb_seed(stream, rest);
      rest >>= 64n;
    } while (rest);
    return stream;
  }

  /** A roll, and the stream after it. */
  roll(stream) {
    this.#words[RANDOM / 2] = stream;
    this.#c.ur_roll(this.#engine, this.#at(RANDOM), this.#at(OUT));
    return [this.#ints[OUT], this.#words[RANDOM / 2]];
  }

  withRoll(key, roll, given) {
    this.check(this.#c.ur_with_roll(this.#engine, key, roll, this.#at(OUT)), given);
    return this.#words[OUT];
  }

  legalMoves(key) {
    this.check(this.#c.ur_legal_moves(this.#engine, key, this.#at(OUT), this.#at(COUNT)));
    return this.#list((at) => this.#move(at * MOVE));
  }

  play(key, move, given) {
    this.#ints.set(move, IN); // A struct that is passed by value goes by its address.
    this.check(this.#c.ur_play(this.#engine, key, this.#at(IN), this.#at(OUT)), given);
    return this.#words[OUT];
  }

  bestMove(key, options, given) {
    this.check(this.#c.ur_best_move(this.#engine, key, this.#options(options), this.#at(OUT)), given);
    return this.#move(OUT);
  }

  analyse(key, options, given) {
    this.check(this.#c.ur_analyse(this.#engine, key, this.#options(options), this.#at(OUT), this.#at(COUNT)), given);
    return this.#list((at) => ({ move: this.#move(at * CHOICE), winChance: this.#doubles[(at * CHOICE + MOVE) / 2] }));
  }

  winChance(key, options, given) {
    this.check(this.#c.ur_win_chance(this.#engine, key, this.#options(options), this.#at(OUT)), given);
    return this.#doubles[OUT];
  }

  #at(index) {
    return this.#scratch + 4 * index;
  }

  #options({ seconds, depth, selective = 0, level = 0, stream = 0n }) {
    this.#doubles[IN / 2] = seconds;
    this.#ints.set([depth, selective, level, this.#at(RANDOM)], IN + 2);
    this.#words[RANDOM / 2] = stream;
    return this.#at(IN);
  }

  #move(at) {
    const ints = this.#ints;
    return { src: ints[at], dst: ints[at + 1], capture: ints[at + 2] !== 0, extraRoll: ints[at + 3] !== 0 };
  }

  #list(read) {
    const items = [];
    while (items.length < this.#ints[COUNT]) items.push(read(items.length));
    return items;
  }

  #text(address) {
    const bytes = new Uint8Array(this.#c.memory.buffer, address);
    return String.fromCharCode(...bytes.subarray(0, bytes.indexOf(0)));
  }
}
