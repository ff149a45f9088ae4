// The page's handle on one worker, which starts when it is first needed, and again after it has been stopped.

import { download, downloadAll, isKept } from "./downloads.js";
import { whileFetching } from "./loading.js";
import { ENGINE, LOCK, WEIGHTS } from "./release.js";
import { onTableChange, setTable, tables } from "./tables.js";

// Without shared memory, only ending its worker stops a search. Most finish sooner than another worker could start.
const GRACE_MS = 1500;

const OUT_OF_MEMORY = /out of memory|MemoryError|allocat/i;

// A phone or a tablet ends a tab that takes too much memory, and gives no error. Each worker that reads a table has a
// copy of it, so there only the worker for games gets the large ones.
const IS_MOBILE = matchMedia("(pointer: coarse)").matches;
const MOBILE_SOLVE_BYTES = 500e6;
const MOBILE_TABLE_BYTES = 10e6;

const isForGamesOnly = (table) => IS_MOBILE && table?.size > MOBILE_TABLE_BYTES;

/** Whether the worker for games has a table that the others lack. */
export const gamesHoldTable = async () => [...(await tables).values()].some(isForGamesOnly);

/** The weights that have been fetched, as blobs by their paths. */
const weights = new Map();
const running = new Set();

onTableChange((path, blob) => {
  for (const engine of running) engine.mountTable(path, blob);
});

async function fetchWeights(path) {
  const file = WEIGHTS[path.split("/").at(-1)];
  weights.set(path, await whileFetching(file, (progress) => download(file, progress)));
  for (const engine of running) engine.mount(path, weights.get(path));
}

/** A review defers to Perfect only if it finds the corrections. So it gets those that an earlier visit fetched. */
export async function restoreCorrections() {
  for (const [name, file] of Object.entries(WEIGHTS)) {
    const path = `/packages/ur/evaluation/weights/${name}`;
    if (name.endsWith(".urfix") && !weights.has(path) && (await isKept(file))) await fetchWeights(path).catch(() => {});
  }
}

function explain(failure) {
  const cause = failure.match(/^[\w.]*(Error|Exception)\b.*/gm)?.at(-1) ?? failure; // The line of a traceback that names it.
  if (OUT_OF_MEMORY.test(cause)) return "This device has too little free memory. Close other tabs, and try again.";
  return `The engine failed: ${cause}`;
}

class Stopped extends Error {}

export class Engine {
  #plays;
  #worker = null;
  #started = null;
  #calls = new Map();
  #lastId = 0;

  /** One that `plays` leaves slow solves to the others. */
  constructor({ plays = false } = {}) {
    this.#plays = plays;
  }

  /** Resolves with the types of request that are studies. `progress` takes the fraction downloaded. */
  start(progress = (_done) => {}) {
    this.#started ??= this.#start(progress).catch((error) => {
      if (!(error instanceof Stopped)) this.stop(error);
      throw error;
    });
    return this.#started;
  }

  async #start(progress) {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    const unloadable = "Part of the page could not be downloaded. Check your connection, and try again.";
    let ended = null;
    this.#worker = worker;
    worker.onmessage = ({ data }) => this.#receive(data);
    worker.onerror = ({ message }) => {
      ended = new Error(message ? explain(message) : unloadable);
      this.stop(ended);
    };
    const [engine, stored] = await Promise.all([downloadAll(ENGINE, progress), tables]);
    if (this.#worker !== worker) throw ended ?? new Stopped();
    const device = { touchPoints: navigator.maxTouchPoints, solveBytes: IS_MOBILE ? MOBILE_SOLVE_BYTES : undefined };
    const studies = await this.#call("start", { engine, lock: LOCK, plays: this.#plays, ...device });
    for (const [path, blob] of weights) this.mount(path, blob);
    for (const [path, blob] of stored) this.mountTable(path, blob);
    running.add(this);
    return studies;
  }

  /** Ends the worker, which gives back its memory. */
  stop(reason = new Stopped()) {
    this.#worker?.terminate();
    this.#worker = this.#started = null;
    running.delete(this);
    for (const { reject } of this.#calls.values()) reject(reason);
    this.#calls.clear();
  }

  mount(path, blob) {
    this.#worker.postMessage({ action: "mount", input: { path, blob } });
  }

  mountTable(path, blob) {
    if (this.#plays || !isForGamesOnly(blob)) this.mount(path, blob);
  }

  /** The reply of `Host.answer` to a request, with any failure as its `error`. Null if `signal` aborts first. */
  async ask(text, { signal = new AbortController().signal, progress = (_done) => {} } = {}) {
    while (!signal.aborted) {
      try {
        await this.start();
        if (signal.aborted) break;
        const { reply, solved, lost } = await this.#answer(text, signal, progress);
        for (const path of lost) await setTable(path);
        for (const [path, blob] of solved) await setTable(path, blob);
        if (reply.needs) await fetchWeights(reply.needs);
        else if (!(reply.error && lost.length)) return reply; // Without the damaged table, it may well succeed.
      } catch (error) {
        if (!(error instanceof Stopped)) return { error: error.message };
      }
    }
    return null;
  }

  async #answer(text, signal, progress) {
    let timer;
    const stopSoon = () => (timer = setTimeout(() => this.stop(), GRACE_MS));
    signal.addEventListener("abort", stopSoon);
    try {
      return await this.#call("answer", text, progress);
    } finally {
      signal.removeEventListener("abort", stopSoon);
      clearTimeout(timer);
    }
  }

  #call(action, input, progress = (_done) => {}) {
    if (!this.#worker) throw new Stopped();
    return new Promise((resolve, reject) => {
      this.#calls.set(++this.#lastId, { resolve, reject, progress });
      this.#worker.postMessage({ id: this.#lastId, action, input });
    });
  }

  #receive({ id, output, done, failure }) {
    if (failure !== undefined) {
      this.stop(new Error(explain(failure))); // It may be beyond use.
    } else if (done !== undefined) {
      this.#calls.get(id)?.progress(done);
    } else {
      this.#calls.get(id)?.resolve(output);
      this.#calls.delete(id);
    }
  }
}
