// The hashes behind commit-reveal dice, as docs/online.md defines them. The server checks all that need no seed.

import { sha256 } from "../vendor/js-sha256/sha256.min.js"; // `crypto.subtle` is absent over plain HTTP.
import { throwOf } from "./rolls.js";

/** 256 random bits, as 64 hexadecimal digits. */
export const randomHex = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(32)), (byte) => byte.toString(16).padStart(2, "0")).join("");

export const digest = (...words) => sha256(words.join(" "));

export const firstLink = (gameId, start) => digest("ur-dice-1", gameId, start);

export const nextLink = (link, { roll, move }) => digest("ply", link, roll, move);

export const commitment = (link, side, secret) => digest("commit", link, side, secret);

export const secretFor = (seed, { number, link }) => digest("secret", seed, number, link);

export const moveSeal = (seed, { number, link }, move) => digest("move", seed, number, link, move);

/** A player's consent to game `number`. */
export const rematchSeal = (seed, number) => digest("rematch", seed, number);

/** Each side's `commitment` and `secret` in a note, as far as it has them. */
export function readNote(note) {
  const words = note.split(" ").map((word) => (/^[0-9a-f]{64}$/.test(word) ? word : null));
  return { light: { commitment: words[0], secret: words[1] }, dark: { commitment: words[2], secret: words[3] } };
}

/** The `tips` and the `roll` that both secrets give. */
export const thrown = (dice, link, { light, dark }) => throwOf(dice, digest("dice", link, light.secret, dark.secret));
