// Verifies an online game against this browser's own copy. It takes nothing about the dice on trust: every message
// must agree with what is stored here, and whatever could buy another roll is stored before it is sent.

import { other, SIDES } from "../sides.js";
import { load, prune, save } from "../storage.js";
import { commitment, dice, firstLink, nextLink, randomHex, readNote } from "./commit-reveal.js";

const ROOMS_KEPT = 12;

/** The server or the other player has broken the protocol. `note` holds the roll in question. */
class ProtocolError extends Error {
  constructor(message, note) {
    super(message);
    this.note = note;
  }
}

/** Whether this browser has a seat in the room, in a game that had both players and no result when last seen. */
export function isUnderWay(room) {
  const verified = load(`room:${room}`);
  return Boolean(verified?.side && verified.underWay && !verified.foul);
}

export class Verifier {
  #entry;
  #tabId = randomHex();

  constructor(room, token = randomHex()) {
    this.#entry = `room:${room}`;
    // `side` is null for an onlooker. `turn` is the ply in progress, with as much as is known of its `roller`,
    // my `secret`, `their` commitment, the `dice` and my `move`.
    this.verified = load(this.#entry) ?? {
      token,
      seed: randomHex(),
      since: [1, 0],
      side: null,
      game: null,
      turn: {},
      foul: null,
    };
    this.verified.keeper = this.#tabId;
    prune("room:", ROOMS_KEPT, this.#entry);
    /** Whether everything so far will outlast the page. */
    this.stored = save(this.#entry, this.verified);
  }

  /** Whether another tab has opened this room since, which leaves this copy out of date. */
  get superseded() {
    return (load(this.#entry) ?? this.verified).keeper !== this.#tabId;
  }

  #update(change) {
    const result = change(this.verified);
    this.stored = !this.superseded && save(this.#entry, this.verified);
    return result;
  }

  /** Takes in the server's news, or sets `verified.foul` for good. */
  accept(news) {
    this.#update((verified) => {
      try {
        if (!verified.foul) check(verified, news);
      } catch (error) {
        if (!(error instanceof ProtocolError)) throw error;
        verified.foul = { reason: error.message, note: error.note };
      }
    });
  }

  /** My commitment for this ply. Its secret is drawn once. */
  commitment() {
    return this.#update(({ game, side, turn }) => {
      turn.secret ??= randomHex();
      return commitment(game.link, side, turn.secret);
    });
  }

  /** My secret, only if it and the other's commitment are safely stored. */
  secretToReveal() {
    const { turn, foul } = this.verified;
    return this.stored && !foul && turn.their ? turn.secret : undefined;
  }

  choose(move) {
    this.#update(({ turn }) => (turn.move ??= move));
  }

  markUnderWay(underWay) {
    if (this.verified.underWay !== underWay) this.#update((verified) => (verified.underWay = underWay));
  }

  askRematch() {
    this.#update(({ game }) => (game.rematch = true));
  }
}

function check(verified, news) {
  verified.side ??= news.you;
  if (news.you !== verified.side) throw new ProtocolError("The server has moved you out of your seat.");
  if (news.game !== verified.game?.id) open(verified, news);

  const { game } = verified;
  if (news.since > game.plies.length || news.since + news.plies.length < game.plies.length) {
    throw new ProtocolError("The server has lost or taken back moves that were played.");
  }
  news.plies.forEach((ply, index) => {
    const known = game.plies[news.since + index];
    if (!known) add(verified, ply);
    else if (["roll", "move", "note"].some((part) => known[part] !== ply[part])) {
      throw new ProtocolError("The server has changed a move that was played.");
    }
  });

  const sent = readNote(news.note);
  const liar = falseRevealer(game.link, sent);
  if (liar && liar === news.ending?.loser) return; // The server has seen it too, and has ended the game.
  checkThrow(verified, news.note, news.view.roll, news.view.turn);
}

function open(verified, news) {
  if (verified.game && verified.side && !(verified.game.rematch && news.number === verified.game.number + 1)) {
    throw new ProtocolError("The server has begun a game that you did not ask for.");
  }
  const { game: id, number, start, rolls } = news;
  verified.game = { id, number, start, rolls, link: firstLink(id, start), plies: [], rematch: false };
  verified.turn = {};
}

function add(verified, ply) {
  checkThrow(verified, ply.note, ply.roll, ply.side);
  const { game, turn } = verified;
  if (!turn.dice) throw new ProtocolError("A move was made without a roll.", ply.note);
  if (ply.side === verified.side && ply.move !== (turn.move ?? "pass"))
    throw new ProtocolError("The server has made a move for you.");
  game.plies.push({ ...ply, tips: turn.dice.tips });
  game.link = nextLink(game.link, ply);
  verified.turn = {};
}

const falseRevealer = (link, sent) =>
  SIDES.find((side) => sent[side].secret && commitment(link, side, sent[side].secret) !== sent[side].commitment);

/** Checks the throw in `note`, and the `roll` that the server claims for it, and notes what is new. */
function checkThrow({ game, side, turn }, note, roll, roller) {
  const sent = readNote(note);
  const broken = (reason) => new ProtocolError(reason, note);
  turn.roller ??= roller;
  if (turn.roller !== roller) throw broken("The server has changed whose turn it is.");
  if (side) {
    const [mine, theirs] = [sent[side].commitment, sent[other(side)].commitment];
    if (mine && mine !== (turn.secret && commitment(game.link, side, turn.secret))) {
      throw broken("The commitment in your name is not the one that this browser holds.");
    }
    if (theirs) turn.their ??= theirs;
    if (theirs && turn.their !== theirs) throw broken("The other player's commitment was replaced.");
  }
  const liar = falseRevealer(game.link, sent);
  if (liar) throw broken(`A false reveal: ${liar}'s secret does not match its commitment.`);
  const derived = sent.light.secret && sent.dark.secret ? dice(game.link, sent, game.rolls) : null;
  if (roll !== (derived?.roll ?? null)) throw broken("The server's roll is not the one that the secrets give.");
  turn.dice = derived;
}
