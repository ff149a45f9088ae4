// What this browser holds of each online room, and the key that carries a seat to another browser.

import { entries, load, remove, save } from "../storage.js";
import { digest, randomHex } from "./commit-reveal.js";

const PREFIX = "room:";
const KEPT = { watched: 3, idle: 12, underWay: 40 };

/**
 * The `token` opens the seat. The `seed`, which is never sent, gives every secret and seal `since` a game's number and
 * ply. `side` is null for an onlooker. `turn` is the ply in progress, with as much as is known of its `roller`, my
 * `secret`, `their` commitment, the `dice` and my `move`. `linkKept` says that the player has had the private link.
 */
export const newSeat = (known = {}) => ({
  token: randomHex(),
  seed: randomHex(),
  since: [1, 0],
  side: null,
  game: null,
  turn: {},
  foul: null,
  ...known,
});

export const loadSeat = (room) => load(PREFIX + room);

/** Returns whether the seat will outlast the page. */
export const saveSeat = (room, seat) => save(PREFIX + room, seat);

export const dropSeat = (room) => remove(PREFIX + room);

const kindOf = (seat) => (!seat?.side ? "watched" : seat.underWay && !seat.foul ? "underWay" : "idle");

/** Whether this browser has a seat in the room, in a game that had both players and no result when last seen. */
export const isUnderWay = (room) => kindOf(loadSeat(room)) === "underWay";

/** The rooms in which a friend may be waiting, or may yet come: games under way, and open invitations. */
export const activeRooms = () =>
  entries(PREFIX)
    .filter(({ value: seat }) => kindOf(seat) === "underWay" || (seat?.side && !seat.game?.names?.dark))
    .map(({ name }) => name.slice(PREFIX.length));

/** Each kind of room has its own allowance, so that no number of lesser ones can cost a game its seat. */
export function dropOldSeats(spared) {
  const left = { ...KEPT };
  for (const { name, value } of entries(PREFIX)) {
    if (name !== PREFIX + spared && --left[kindOf(value)] < 0) remove(name);
  }
}

const checksum = (room, parts) => digest("key", room, ...parts).slice(0, 8);

export function keyOf(room, { token, seed, since }) {
  const parts = [token, seed, ...since];
  return [...parts, checksum(room, parts)].join("-");
}

/** The seat that a key opens, or null if it is mistyped. With a wrong seed, its player would pass for a cheat. */
export function seatFrom(room, typed) {
  const key = typed.trim().toLowerCase();
  const [token, seed, number, ply] = key.split("-");
  const seat = newSeat({ token, seed, since: [Number(number), Number(ply)], linkKept: true });
  return keyOf(room, seat) === key ? seat : null;
}
