// The WebSocket to the server. It reconnects by itself and repeats unanswered requests, all of which are safe to repeat.

import { wait } from "./activity.js";
import { $ } from "./dom.js";

const PROTOCOL = 3;
const RETRY_MS = 400;
const LONGEST_RETRY_MS = 3000;
const SILENCE_MS = 10_000; // More than two of the server's heartbeats.
const STUDY_SILENCE_MS = 30_000; // A long review may take a while to arrive.
const TRY_LATER = 1013;

/** A request that the server refuses. It is `late` if the game is at another step, and `gone` if there is none. */
export class Refusal extends Error {
  constructor(message, { late = false, gone = false } = {}) {
    super(message);
    this.late = late;
    this.gone = gone;
  }
}

/** Events: "open" on every connection, "close" when it is lost, and "room" with news of an online game as its `detail`. */
export const server = new EventTarget();

const unanswered = new Map();
let socket;
let lastId = 0;
let studyId = null;
let failures = 0;
let silence;

const connected = () => socket.readyState === WebSocket.OPEN;

function transmit(id) {
  if (connected() && unanswered.has(id)) socket.send(unanswered.get(id).text);
}

/** The server's answer, whatever the page is doing by then. */
export function request(type, fields = {}) {
  return new Promise((resolve, reject) => {
    const id = ++lastId;
    unanswered.set(id, { text: JSON.stringify({ ...fields, type, id }), resolve, reject });
    transmit(id);
  });
}

/** The server's answer, for the present activity alone. */
export const ask = (type, fields) => wait(request(type, fields));

/** As `ask`, for an analysis or a review. Each cancels the last, which is then never answered. */
export function study(type, fields) {
  unanswered.delete(studyId);
  const answer = ask(type, fields);
  studyId = lastId;
  if (connected()) reconnectAfterSilence();
  return answer;
}

export function dropStudy() {
  if (unanswered.delete(studyId)) request("cancel");
}

function receive(message) {
  const asked = unanswered.get(message.id);
  if (message.heartbeat) request("ping");
  if (message.news) server.dispatchEvent(new CustomEvent("room", { detail: message.news }));
  if (!asked) return;
  if (message.busy) return setTimeout(transmit, RETRY_MS, message.id);
  unanswered.delete(message.id);
  if (message.error) asked.reject(new Refusal(message.error, message));
  else asked.resolve(message.result);
}

function reconnect(notice = "No connection to the server. Trying again…") {
  clearTimeout(silence);
  socket.onopen = socket.onmessage = socket.onclose = null;
  socket.close();
  Object.assign($("offline"), { textContent: notice, hidden: false });
  server.dispatchEvent(new Event("close"));
  setTimeout(connect, Math.min(RETRY_MS * ++failures, LONGEST_RETRY_MS));
}

/** A socket can die unnoticed, as when a phone changes networks. A live one is never silent for long. */
function reconnectAfterSilence() {
  clearTimeout(silence);
  silence = setTimeout(() => reconnect(), unanswered.has(studyId) ? STUDY_SILENCE_MS : SILENCE_MS);
}

function connect() {
  socket = new WebSocket(`${location.protocol === "https:" ? "wss" : "ws"}://${location.host}/socket/${PROTOCOL}`);
  reconnectAfterSilence();
  socket.onopen = () => {
    const repeated = [...unanswered.keys()];
    $("offline").hidden = true;
    server.dispatchEvent(new Event("open")); // Rooms are joined first, since only a seated page may act in one.
    for (const id of repeated) transmit(id);
  };
  socket.onmessage = (event) => {
    failures = 0;
    receive(JSON.parse(event.data));
    reconnectAfterSilence();
  };
  socket.onclose = ({ code, reason }) => reconnect(code === TRY_LATER ? reason : undefined);
}

connect();
