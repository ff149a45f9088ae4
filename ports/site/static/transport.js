// Stands in for the socket: requests go to workers in this browser. Games, studies and solves each have their own, so
// that none waits for another.

import { Engine, gamesHoldTable, restoreCorrections } from "./engine.js";
import { showStart } from "./loading.js";
import { prepareOfflineUse } from "./offline.js";

export const hasServer = false;

const games = new Engine({ plays: true });
const studies = new Engine();

let page;
let studyTypes;
let study = new AbortController();
let solve = null;
let stops = 0;

export function connect(listeners) {
  page = listeners;
  studyTypes = showStart((progress) => games.start(progress));
  studyTypes.then(prepareOfflineUse);
}

export async function send(text, _isStudy) {
  const { id, type, variant } = JSON.parse(text);
  const isStudy = (await studyTypes).includes(type);
  if (isStudy || type === "cancel") {
    study.abort();
    study = new AbortController();
  }
  if (type === "stop_solving") stopSolving();

  let reply = { result: {} };
  if (isStudy) reply = await askStudy(text, study.signal);
  else if (type === "solve") reply = await pollSolve(text, variant);
  else if (type !== "cancel" && type !== "stop_solving") reply = await games.ask(text);
  if (reply?.slow) reply = await studies.ask(text);
  if (reply) page.received({ ...reply, id });
}

async function askStudy(text, signal) {
  await restoreCorrections();
  const engine = (await gamesHoldTable()) ? games : studies;
  return engine.ask(text, { signal });
}

/** Says how far a solve has got, and starts one if need be. After a failure, the next call tries again. */
async function pollSolve(text, variant) {
  if (solve?.variant !== variant) {
    const asked = stops;
    const reply = await games.ask(text);
    if (!reply.slow) return reply;
    if (asked === stops) startSolving(text, variant);
  }
  const { reply, done = 0 } = solve ?? {};
  if (reply) solve = null;
  return reply ?? { result: { solved: false, done } };
}

/** Each solve has a new worker, since the memory of WebAssembly never shrinks. */
async function startSolving(text, variant) {
  stopSolving();
  const job = { variant, engine: new Engine(), wanted: new AbortController(), done: 0, reply: null };
  solve = job;
  job.reply = await job.engine.ask(text, { signal: job.wanted.signal, progress: (done) => (job.done = done) });
  job.engine.stop();
}

function stopSolving() {
  solve?.wanted.abort();
  solve?.engine.stop();
  solve = null;
  stops++;
}
