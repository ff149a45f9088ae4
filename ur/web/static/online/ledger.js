// This browser's own account of an online game. It takes nothing about the dice on the server's word: every message
// must agree with what is stored here, and whatever could buy another roll is stored before it is sent.

import { other, SIDES } from "../sides.js";
import { load, prune, save } from "../storage.js";
import { commitment, dice, firstLink, nextLink, randomHex, readNote } from "./fair.js";

const ROOMS_KEPT = 12;

/** The server or the other player has broken the protocol. `note` holds the roll in question. */
class Foul extends Error {
  constructor(message, note) {
    super(message);
    this.note = note;
  }
}

/** Whether this browser has a seat in the room, in a game that had both players and no result when last seen. */
export function isUnderWay(room) {
  const kept = load(`room:${room}`);
  return Boolean(kept?.side && kept.underWay && !kept.foul);
}

export class Ledger {
  #entry;
  #keeper = randomHex();

  constructor(room, token = randomHex()) {
    this.#entry = `room:${room}`;
    // `side` is null for an onlooker. `turn` is the ply in progress, with as much as is known of its `roller`,
    // my `secret`, `their` commitment, the `dice` and my `move`.
    this.kept = load(this.#entry) ?? { token, side: null, game: null, turn: {}, foul: null };
    this.kept.keeper = this.#keeper;
    prune("room:", ROOMS_KEPT, this.#entry);
    /** Whether everything so far will outlast the page. */
    this.stored = save(this.#entry, this.kept);
  }

  /** Whether another tab has opened this room since, which leaves this account out of date. */
  get superseded() {
    return (load(this.#entry) ?? this.kept).keeper !== this.#keeper;
  }

  #update(change) {
    const result = change(this.kept);
    this.stored = !this.superseded && save(this.#entry, this.kept);
    return result;
  }

  /** Takes in the server's news, or sets `kept.foul` for good. */
  accept(news) {
    this.#update((kept) => {
      try {
        if (!kept.foul) check(kept, news);
      } catch (error) {
        if (!(error instanceof Foul)) throw error;
        kept.foul = { reason: error.message, note: error.note };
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
    const { turn, foul } = this.kept;
    return this.stored && !foul && turn.their ? turn.secret : undefined;
  }

  choose(move) {
    this.#update(({ turn }) => (turn.move ??= move));
  }

  markUnderWay(underWay) {
    if (this.kept.underWay !== underWay) this.#update((kept) => (kept.underWay = underWay));
  }

  askRematch() {
    this.#update(({ game }) => (game.rematch = true));
  }
}

function check(kept, news) {
  kept.side ??= news.you;
  if (news.you !== kept.side) throw new Foul("The server has moved you out of your seat.");
  if (news.game !== kept.game?.id) open(kept, news);

  const { game } = kept;
  if (news.since > game.plies.length || news.since + news.plies.length < game.plies.length) {
    throw new Foul("The server has lost or taken back moves that were played.");
  }
  news.plies.forEach((ply, index) => {
    const known = game.plies[news.since + index];
    if (!known) add(kept, ply);
    else if (["roll", "move", "note"].some((part) => known[part] !== ply[part])) {
      throw new Foul("The server has changed a move that was played.");
    }
  });

  const sent = readNote(news.note);
  const liar = liarIn(game.link, sent);
  if (liar && liar === news.ending?.loser) return; // The server has seen it too, and has ended the game.
  checkThrow(kept, news.note, news.view.roll, news.view.turn);
}

function open(kept, news) {
  if (kept.game && kept.side && !(kept.game.rematch && news.number === kept.game.number + 1)) {
    throw new Foul("The server has begun a game that you did not ask for.");
  }
  const { game: id, number, start, rolls } = news;
  kept.game = { id, number, start, rolls, link: firstLink(id, start), plies: [], rematch: false };
  kept.turn = {};
}

function add(kept, ply) {
  checkThrow(kept, ply.note, ply.roll, ply.side);
  const { game, turn } = kept;
  if (!turn.dice) throw new Foul("A move was made without a roll.", ply.note);
  if (ply.side === kept.side && ply.move !== (turn.move ?? "pass"))
    throw new Foul("The server has made a move for you.");
  game.plies.push({ ...ply, tips: turn.dice.tips });
  game.link = nextLink(game.link, ply);
  kept.turn = {};
}

const liarIn = (link, sent) =>
  SIDES.find((side) => sent[side].secret && commitment(link, side, sent[side].secret) !== sent[side].commitment);

/** Checks the throw in `note`, and the `roll` that the server claims for it, and notes what is new. */
function checkThrow({ game, side, turn }, note, roll, roller) {
  const sent = readNote(note);
  const foul = (reason) => new Foul(reason, note);
  turn.roller ??= roller;
  if (turn.roller !== roller) throw foul("The server has changed whose turn it is.");
  if (side) {
    const [mine, theirs] = [sent[side].commitment, sent[other(side)].commitment];
    if (mine && mine !== (turn.secret && commitment(game.link, side, turn.secret))) {
      throw foul("The commitment in your name is not the one that this browser holds.");
    }
    if (theirs) turn.their ??= theirs;
    if (theirs && turn.their !== theirs) throw foul("The other player's commitment was replaced.");
  }
  const liar = liarIn(game.link, sent);
  if (liar) throw foul(`A false reveal: ${liar}'s secret does not match its commitment.`);
  const derived = sent.light.secret && sent.dark.secret ? dice(game.link, sent, game.rolls) : null;
  if (roll !== (derived?.roll ?? null)) throw foul("The server's roll is not the one that the secrets give.");
  turn.dice = derived;
}
