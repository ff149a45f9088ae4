// The online rooms that the page follows. It does so on every screen, so that the friends' rolls go on.

import { rulesOf } from "../catalogue.js";
import { Refusal, request } from "../connection.js";
import { keepPlayed } from "../keeping.js";
import { here, keepLast, last } from "../navigation.js";
import { RoomClient } from "./room-client.js";
import { activeRooms, dropSeat, isUnderWay, loadSeat, saveSeat } from "./seats.js";

/** Fires "news" whenever a room's client does. */
export const following = new EventTarget();

const clients = new Map();
const gone = new Set();

/** The room's client, if the page is following it. */
export const clientOf = (room) => (clients.get(room)?.closed ? undefined : clients.get(room));

/** The clients of the rooms in which the player has a seat. */
export const ownClients = () =>
  [...clients.values()].filter(({ closed, news, verified }) => !closed && news && verified.side);

/** The room's client. `rules` are those that the player was shown, and `resume` is as for a `RoomClient`. */
export function follow(room, rules, resume = false) {
  if (clientOf(room)) return clientOf(room);
  const client = new RoomClient(room, rules.dice, resume);
  client.addEventListener("news", () => {
    if (client.news && client.verified.side && client.over) keepGame(client);
    if (client.gone && client.withdrawing) forget(room);
    following.dispatchEvent(new Event("news"));
  });
  clients.set(room, client);
  return client;
}

function forget(room) {
  dropSeat(room);
  if (last.room === room) keepLast({ room: activeRooms()[0] ?? null });
}

/** Makes the room the one under the Online tab, unless it is only watched and the player has a game under way. */
export function keepUnderTab({ room, verified }) {
  if (verified.side || !isUnderWay(last.room)) keepLast({ mode: "online", room });
}

/** Apart from the room on show, follows the player's own rooms and no others. */
export function followOwnRooms() {
  for (const [room, client] of clients) {
    if (room !== here.room && client.news && !loadSeat(room)?.side) client.close();
  }
  for (const room of new Set([last.room, ...activeRooms()])) resume(room);
}

/** Follows a room unasked, unless another tab or device has the seat. */
async function resume(room) {
  const seat = loadSeat(room);
  if (!seat?.side || seat.foul || room === here.room || clientOf(room) || gone.has(room)) return;
  const found = await peek(room);
  if (!found || found.present.includes(seat.side)) return;
  const rules = await rulesOf(found.variant);
  if (room !== here.room) follow(room, rules, true);
}

/** The room's `variant`, its players' `names` and who is `present`. Null if there is no such room. */
export async function peek(room) {
  try {
    return await request("peek", { room });
  } catch (error) {
    if (!(error instanceof Refusal && error.gone)) throw error;
    gone.add(room);
    if (isUnderWay(room)) saveSeat(room, { ...loadSeat(room), underWay: false });
    return null;
  }
}

/** Keeps the game under Games, as this browser checked it, and returns its id there. */
export function keepGame({ news, verified: { game, side, foul } }) {
  const end = foul
    ? { ending: { reason: "abandoned", note: foul.reason }, note: foul.note }
    : { ending: news.ending, note: news.note, roll: news.view.roll };
  const { id, start, plies, names } = game;
  return keepPlayed(id, { id, start, plies, ...names, ...end }, { own: side, winner: foul ? null : news.winner });
}
