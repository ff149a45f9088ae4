// The calls of ur.h on one engine, with its structs as plain values.

import { shown } from "./checks.js";
import { COUNT, IN, OUT, RANDOM, TEXT } from "./instance.js";

// ur.h's structs are ints, apart from a few 64-bit fields. These are their sizes in ints.
const PIECES = 10;
const POSITION = 2 * PIECES + 3;
const MOVE = 4;
const CHOICE = MOVE + 2;
const MAX_PIECES = 7;
const MAX_ROLL = 6;

export const NONE = -1; // UR_NOBODY and UR_NO_ROLL
export const DEPTH_ZERO = -32768;
export const MAX_LEVEL = 10;
export const ERRORS = { badSeconds: 14, badLevel: 15, noPerfectMoves: 21 };

export class Engine {
  #c;
  #engine;
  #host;
  #corrections = 0;

  constructor(instance, variant, evaluator) {
    this.#host = instance;
    this.#c = instance.c;
    this.#engine = instance.open(this, variant, evaluator);
    this.#c.ur_rules_of(this.#engine, instance.at(OUT));
    const [name, pieces, length, rosettes] = instance.ints;
    const answering = instance.text(this.#c.ur_evaluator(this.#engine));
    this.rules = { variant: instance.text(name), evaluator: answering, pieces, length, rosettes };
  }

  /** The name of the file in the list "nets" or "corrections" that serves these rules, or null. */
  fileIn(list) {
    const entry = this.#c.ur_find(this.#c[`ur_${list}`].value, this.#engine);
    const [, file] = new Uint32Array(this.#c.memory.buffer, entry, 2);
    return file && this.rules.evaluator === "net" ? this.#host.text(file) : null;
  }

  /** Takes the addresses of those files. */
  take(net, corrections = 0) {
    if (net) this.#c.ur_take_net(this.#engine, net);
    this.#corrections = corrections;
  }

  /** Throws the error with this code, unless it is 0. `given` is what the user passed, to be shown. */
  check(code, given = {}) {
    if (!code) return;
    const message = this.#host.text(this.#c.ur_message(code));
    throw new Error(Object.keys(given).length ? `${message}: ${shown(given)}` : message);
  }

  tile(side, square, given) {
    this.check(this.#c.ur_tile(this.#engine, side, square, this.#at(OUT)), given);
    return this.#host.text(this.#host.ints[OUT]);
  }

  /** As in Python, from 0 to 4 or to the highest roll. */
  rollChances() {
    this.#c.ur_roll_chances(this.#engine, this.#at(OUT));
    const chances = [...this.#host.doubles.subarray(OUT, OUT + MAX_ROLL + 1)];
    return chances.slice(0, Math.max(4, chances.findLastIndex(Boolean)) + 1);
  }

  start() {
    this.#c.ur_start(this.#engine, this.#at(OUT));
    return this.#host.words[OUT];
  }

  keyOf({ sides, turn, roll }, given) {
    sides.forEach(({ squares, home }, side) => {
      this.#host.ints.set([squares.length, ...squares.slice(0, MAX_PIECES)], IN + side * PIECES);
      this.#host.ints[IN + side * PIECES + 1 + MAX_PIECES] = home;
    });
    this.#host.ints.set([turn, roll], IN + 2 * PIECES);
    this.check(this.#c.ur_key_of(this.#engine, this.#at(IN), this.#at(OUT)), given);
    return this.#host.words[OUT];
  }

  positionOf(key) {
    this.check(this.#c.ur_position_of(this.#engine, key, this.#at(OUT)), { key });
    const ints = this.#host.ints;
    return { turn: ints[POSITION - 3], roll: ints[POSITION - 2], winner: ints[POSITION - 1] };
  }

  piecesOf(key, side) {
    this.positionOf(key);
    const [count, ...rest] = this.#host.ints.subarray(side * PIECES, (side + 1) * PIECES);
    return { squares: rest.slice(0, count), waiting: rest[MAX_PIECES + 1], home: rest[MAX_PIECES] };
  }

  notation(key) {
    this.#c.ur_notation(this.#engine, key, this.#at(TEXT));
    return this.#host.text(this.#at(TEXT));
  }

  parse(text) {
    this.check(this.#c.ur_parse(this.#engine, this.#host.write(text, TEXT), this.#at(OUT)), { text });
    return this.#host.words[OUT];
  }

  hitChance(key, side, square, given) {
    this.check(this.#c.ur_hit_chance(this.#engine, key, side, square, this.#at(OUT)), given);
    return this.#host.doubles[OUT];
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
    this.#host.words[RANDOM / 2] = stream;
    this.#c.ur_roll(this.#engine, this.#at(RANDOM), this.#at(OUT));
    return [this.#host.ints[OUT], this.#host.words[RANDOM / 2]];
  }

  withRoll(key, roll, given) {
    this.check(this.#c.ur_with_roll(this.#engine, key, roll, this.#at(OUT)), given);
    return this.#host.words[OUT];
  }

  legalMoves(key) {
    this.check(this.#c.ur_legal_moves(this.#engine, key, this.#at(OUT), this.#at(COUNT)));
    return this.#list((at) => this.#move(at * MOVE));
  }

  play(key, move, given) {
    this.#host.ints.set(move, IN); // A struct that is passed by value goes by its address.
    this.check(this.#c.ur_play(this.#engine, key, this.#at(IN), this.#at(OUT)), given);
    return this.#host.words[OUT];
  }

  /** It advances `options.stream`. */
  bestMove(key, options, given) {
    this.check(this.#c.ur_best_move(this.#engine, key, this.#options(options), this.#at(OUT)), given);
    options.stream = this.#host.words[RANDOM / 2];
    return this.#move(OUT);
  }

  perfectMove(key) {
    if (!this.#corrections && this.fileIn("corrections")) throw new Error("load the game with { perfect: true } first");
    this.check(this.#c.ur_corrected_move(this.#engine, key, this.#corrections, this.#at(OUT)));
    return this.#move(OUT);
  }

  analyse(key, options, given) {
    this.check(this.#c.ur_analyse(this.#engine, key, this.#options(options), this.#at(OUT), this.#at(COUNT)), given);
    return this.#list((at) => ({
      move: this.#move(at * CHOICE),
      winChance: this.#host.doubles[(at * CHOICE + MOVE) / 2],
    }));
  }

  winChance(key, options, given) {
    this.check(this.#c.ur_win_chance(this.#engine, key, this.#options(options), this.#at(OUT)), given);
    return this.#host.doubles[OUT];
  }

  #at(index) {
    return this.#host.at(index);
  }

  #options({ seconds = 0, depth = 0, selective = 0, level = 0, stream = 0n }) {
    this.#host.doubles[IN / 2] = seconds;
    this.#host.ints.set([depth, selective, level, this.#at(RANDOM)], IN + 2);
    this.#host.words[RANDOM / 2] = stream;
    return this.#at(IN);
  }

  #move(at) {
    const ints = this.#host.ints;
    return { src: ints[at], dst: ints[at + 1], capture: ints[at + 2] !== 0, extraRoll: ints[at + 3] !== 0 };
  }

  #list(read) {
    const items = [];
    while (items.length < this.#host.ints[COUNT]) items.push(read(items.length));
    return items;
  }
}
