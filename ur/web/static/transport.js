// The WebSocket to the server, which reconnects by itself. The static site replaces this file with its own.

import { $ } from "./dom.js";

const PROTOCOL = 4;
const RETRY_MS = 400;
const LONGEST_RETRY_MS = 3000;
const SILENCE_MS = 10_000; // More than two of the server's heartbeats.
const STUDY_SILENCE_MS = 30_000; // A long review may take a while to arrive.
const TRY_LATER = 1013;

export const hasServer = true;

let socket;
let page;
let failures = 0;
let silence;

/**
 * Calls `opened()` on every connection, `closed()` when one is lost, and `received(message)` for all that comes.
 * `studying()` says whether the page is waiting for a study.
 */
export function connect(listeners) {
  page = listeners;
  open();
}

/** Takes a request as JSON. With no connection, it is dropped. */
export function send(text, isStudy) {
  if (socket.readyState !== WebSocket.OPEN) return;
  socket.send(text);
  if (isStudy) reconnectAfterSilence();
}

function reconnect(notice = "No connection to the server. Trying again…") {
  clearTimeout(silence);
  socket.onopen = socket.onmessage = socket.onclose = null;
  socket.close();
  Object.assign($("offline"), { textContent: notice, hidden: false });
  page.closed();
  setTimeout(open, Math.min(RETRY_MS * ++failures, LONGEST_RETRY_MS));
}

/** A socket can die unnoticed, as when a phone changes networks. A live one is never silent for long. */
function reconnectAfterSilence() {
  clearTimeout(silence);
  silence = setTimeout(() => reconnect(), page.studying() ? STUDY_SILENCE_MS : SILENCE_MS);
}

function open() {
  socket = new WebSocket(`${location.protocol === "https:" ? "wss" : "ws"}://${location.host}/socket/${PROTOCOL}`);
  reconnectAfterSilence();
  socket.onopen = () => {
    $("offline").hidden = true;
    page.opened();
  };
  socket.onmessage = (event) => {
    failures = 0;
    page.received(JSON.parse(event.data));
    reconnectAfterSilence();
  };
  socket.onclose = ({ code, reason }) => reconnect(code === TRY_LATER ? reason : undefined);
}
