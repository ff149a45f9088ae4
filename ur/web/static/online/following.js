// The one online room that the page follows. It does so on every screen, so that the friend's rolls go on.

import { rulesOf } from "../catalogue.js";
import { Refusal, request } from "../connection.js";
import { here, keepLast, last } from "../navigation.js";
import { keepPlayed } from "../recent.js";
import { RoomClient } from "./room-client.js";
import { isUnderWay, loadSeat, saveSeat } from "./seats.js";

/** Fires "news" whenever the `client` does. */
export const following = Object.assign(new EventTarget(), { client: null });

const live = () => following.client && !following.client.closed;

/** The room's client. `rules` are those that the player was shown. */
export function follow(room, rules) {
  if (live() && following.client.room === room) return following.client;
  following.client?.close();
  const client = new RoomClient(room, rules.dice);
  client.addEventListener("news", () => {
    if (client.news && client.verified.side && client.over) keepGame(client);
    following.dispatchEvent(new Event("news"));
  });
  following.client = client;
  return client;
}

/** Makes the room the one under the Online tab, unless it is only watched and the player has a game under way. */
export function keepUnderTab({ room, verified }) {
  if (verified.side || !isUnderWay(last.room)) keepLast({ mode: "online", room });
}

/** Goes back to following the player's own room, unless another tab or device has the seat. */
export async function followLastRoom() {
  if (live() && !following.client.verified.side) following.client.close();
  const { room } = last;
  const seat = loadSeat(room);
  if (live() || !seat?.side || seat.foul) return;
  const found = await peek(room);
  if (!found || found.present.includes(seat.side)) return;
  const rules = await rulesOf(found.variant);
  if (!live() && here.mode !== "online") follow(room, rules);
}

/** The room's `variant`, its players' `names` and who is `present`. Null if there is no such room. */
export async function peek(room) {
  try {
    return await request("peek", { room });
  } catch (error) {
    if (!(error instanceof Refusal && error.gone)) throw error;
    if (isUnderWay(room)) saveSeat(room, { ...loadSeat(room), underWay: false });
    return null;
  }
}

/** Puts the game among the recent ones, as this browser checked it, and returns its id there. */
export function keepGame({ news, verified: { game, side, foul } }) {
  const end = foul
    ? { ending: { reason: "abandoned", note: foul.reason }, note: foul.note }
    : { ending: news.ending, note: news.note, roll: news.view.roll };
  const { id, start, plies, names } = game;
  return keepPlayed(id, { id, start, plies, ...names, ...end }, { own: side, winner: foul ? null : news.winner });
}
