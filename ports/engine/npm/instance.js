// The WebAssembly instance that all games share, so that its code, each net and the search's table are there only once.

import { code, data } from "./files.js";

const MAX_TEXT = 1000; // in characters, as in Python; in UTF-8 each takes less than an int
// Where arguments and results lie in the scratch memory, in ints. Each is even, for the sake of 64-bit values.
export const OUT = 0;
export const IN = 48;
export const COUNT = 72;
export const RANDOM = 74;
export const TEXT = 76;
const SCRATCH = TEXT + MAX_TEXT;

const instances = new Map();

/** The promise that `make` gave for this key. Only a failure is tried again. */
function once(promises, key, make) {
  if (!promises.has(key)) {
    promises.set(key, make());
    promises.get(key).catch(() => promises.delete(key));
  }
  return promises.get(key);
}

export class Instance {
  #scratch;
  #table;
  #addresses = new Map();
  #spareEngines = [];
  #owners = globalThis.FinalizationRegistry && new FinalizationRegistry((engine) => this.#spareEngines.push(engine));

  /** The one for the options of `load`. */
  static for(options) {
    return once(instances, options.module ?? String(options.url), async () => {
      const imports = { env: { milliseconds: () => performance.now() } };
      return new Instance(await WebAssembly.instantiate(await code(options), imports));
    });
  }

  constructor({ exports }) {
    this.c = exports;
    this.#scratch = this.c.calloc(SCRATCH, 4);
    this.#table = this.#allocate(this.c.ur_table_bytes());
  }

  /** The address of an engine, which is used again once `owner` is garbage. */
  open(owner, variant, evaluator) {
    const engine = this.#spareEngines.pop() ?? this.#allocate(this.c.ur_engine_bytes());
    this.#owners?.register(owner, engine);
    const named = evaluator === undefined ? 0 : this.write(evaluator, IN);
    const problem = this.c.ur_set_up(engine, this.#table, this.write(variant, TEXT), named);
    if (problem) throw new Error(`cannot load ${JSON.stringify(variant)}: ${this.text(problem)}`);
    return engine;
  }

  /** The address of a .bin file's content. */
  addressOf(name, options) {
    return once(this.#addresses, options.files?.[name] ? name : `${name} ${options.url}`, async () => {
      const bytes = await data(name, options);
      const address = this.#allocate(bytes.length);
      this.bytes.set(bytes, address);
      return address;
    });
  }

  /** The address of an int of the scratch memory. */
  at(index) {
    return this.#scratch + 4 * index;
  }

  text(address) {
    return String.fromCharCode(...this.bytes.subarray(address, this.bytes.indexOf(0, address)));
  }

  /** Puts a user's text in the scratch memory. Any kind of space becomes a plain one, and a NUL cannot end it early. */
  write(text, index) {
    if (text.length > MAX_TEXT) throw new Error(`text is at most ${MAX_TEXT} characters long, not ${text.length}`);
    this.bytes.set(new TextEncoder().encode(`${text.replace(/\s/g, " ").replaceAll("\0", "?")}\0`), this.at(index));
    return this.at(index);
  }

  /** Growing the memory detaches its typed arrays, so this makes them again. */
  #allocate(size) {
    const address = this.c.calloc(size, 1);
    const { buffer } = this.c.memory;
    this.bytes = new Uint8Array(buffer);
    this.ints = new Int32Array(buffer, this.#scratch, SCRATCH);
    this.doubles = new Float64Array(buffer, this.#scratch, SCRATCH / 2);
    this.words = new BigUint64Array(buffer, this.#scratch, SCRATCH / 2);
    if (address <= 0) throw new Error("there is not enough memory for an engine"); // Past 2 GB it is negative.
    return address;
  }
}
