// The page's requests and their answers. After a lost connection it repeats those unanswered, all of which are safe to
// repeat. transport.js carries them: to `ur serve`, or on the static site to a worker that stands in for the server.

import { activitySignal, wait } from "./activity.js";
import { connect, send } from "./transport.js";

const RETRY_MS = 400;

/** A request that the server refuses. It is `late` if the game is at another step, and `gone` if there is none. */
export class Refusal extends Error {
  constructor(message, { late = false, gone = false } = {}) {
    super(message);
    this.late = late;
    this.gone = gone;
  }
}

/** A handler for a promise's `catch`, which gives a refusal to `handle` and lets any other error through. */
export const ifRefused = (handle) => (error) => {
  if (!(error instanceof Refusal)) throw error;
  return handle(error);
};

/** Events: "open" on every connection, "close" when it is lost, and "room" with news of an online game as its `detail`. */
export const server = new EventTarget();

const unanswered = new Map();
let lastId = 0;
let studyId = null;

function transmit(id) {
  if (unanswered.has(id)) send(unanswered.get(id).text, id === studyId);
}

/** The server's answer, whatever the page is doing by then. */
export function request(type, fields = {}) {
  return new Promise((resolve, reject) => {
    const id = ++lastId;
    unanswered.set(id, { text: JSON.stringify({ ...fields, type, id }), resolve, reject });
    transmit(id);
  });
}

/** The server's answer, for the present activity alone. Once that has ended, the request is not repeated. */
export function ask(type, fields) {
  const id = lastId + 1;
  activitySignal().addEventListener("abort", () => unanswered.delete(id));
  return wait(request(type, fields));
}

/** As `ask`, for an analysis or a review. Each cancels the last, which is then never answered. */
export function study(type, fields) {
  unanswered.delete(studyId);
  studyId = lastId + 1;
  return ask(type, fields);
}

export function dropStudy() {
  if (unanswered.delete(studyId)) request("cancel");
}

function received(message) {
  const asked = unanswered.get(message.id);
  if (message.heartbeat) request("ping");
  if (message.news) server.dispatchEvent(new CustomEvent("room", { detail: message.news }));
  if (!asked) return;
  if (message.busy) return setTimeout(transmit, RETRY_MS, message.id);
  unanswered.delete(message.id);
  if (message.error) asked.reject(new Refusal(message.error, message));
  else asked.resolve(message.result);
}

function opened() {
  const repeated = [...unanswered.keys()];
  server.dispatchEvent(new Event("open")); // Rooms are joined first, since only a seated page may act in one.
  for (const id of repeated) transmit(id);
}

connect({
  opened,
  received,
  closed: () => server.dispatchEvent(new Event("close")),
  studying: () => unanswered.has(studyId),
});
