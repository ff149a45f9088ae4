// The page's handle on one worker, which starts when it is first needed, and again after it has been stopped.

import { download, downloadAll } from "./downloads.js";
import { whileFetching } from "./loading.js";
import { ENGINE, LOCK, NETS } from "./release.js";
import { storedTables, storeTable } from "./tables.js";

// Without shared memory, only ending its worker stops a search. Most finish sooner than another worker could start.
const GRACE_MS = 1500;

const OUT_OF_MEMORY = /out of memory|MemoryError|allocat/i;

/** The tables and nets that every worker sees, as blobs by their paths. */
export const files = storedTables();
const running = new Set();

async function share(path, blob) {
  (await files).set(path, blob);
  for (const engine of running) engine.mount(path, blob);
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
    const [engine, shared] = await Promise.all([downloadAll(ENGINE, progress), files]);
    if (this.#worker !== worker) throw ended ?? new Stopped();
    const studies = await this.#call("start", { engine, lock: LOCK, plays: this.#plays });
    for (const [path, blob] of shared) this.mount(path, blob);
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

  /** The reply of `Host.answer` to a request, with any failure as its `error`. Null if `signal` aborts first. */
  async ask(text, { signal = new AbortController().signal, progress = (_done) => {} } = {}) {
    while (!signal.aborted) {
      try {
        await this.start();
        const reply = signal.aborted ? null : await this.#answer(text, signal, progress);
        if (!reply?.needs) return reply;
        const net = NETS[reply.needs.split("/").at(-1)];
        await share(reply.needs, await whileFetching(net.title, (progress) => download(net, progress)));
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

  #receive({ id, output, done, failure, path, blob }) {
    if (blob) {
      share(path, blob);
      storeTable(path, blob);
    } else if (failure !== undefined) {
      this.stop(new Error(explain(failure))); // It may be beyond use.
    } else if (done !== undefined) {
      this.#calls.get(id)?.progress(done);
    } else {
      this.#calls.get(id)?.resolve(output);
      this.#calls.delete(id);
    }
  }
}
