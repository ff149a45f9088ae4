// Verifies an online game against this browser's own copy. It takes nothing about the dice on trust: every message
// must agree with what is stored here. The copy may be behind, as after a crash or a spell on another device, so
// whatever is done in the player's name counts as theirs if the seed gives it.

import { other, SIDES } from "../sides.js";
import * as protocol from "./commit-reveal.js";
import { dropOldSeats, loadSeat, newSeat, saveSeat } from "./seats.js";

/** The server or the other player has broken the protocol. `note` holds the roll in question. */
class ProtocolError extends Error {
  constructor(message, note) {
    super(message);
    this.note = note;
  }
}

export class Verifier {
  #room;
  #tabId = protocol.randomHex();

  /** The `dice` are those that the player was shown. Once a seat has them, they never change. */
  constructor(room, dice) {
    this.#room = room;
    this.verified = { dice, device: protocol.randomHex(), ...(loadSeat(room) ?? newSeat()), keeper: this.#tabId };
    dropOldSeats(room);
    /** Whether everything so far will outlast the page. */
    this.stored = saveSeat(room, this.verified);
  }

  /** Whether another tab has opened this room since, which leaves this copy out of date. */
  get superseded() {
    return (loadSeat(this.#room) ?? this.verified).keeper !== this.#tabId;
  }

  #update(change) {
    const result = change(this.verified);
    this.stored = !this.superseded && saveSeat(this.#room, this.verified);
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

  /** My commitment for this ply. */
  commitment() {
    return this.#update(({ seed, game, side, turn }) => {
      turn.secret ??= protocol.secretFor(seed, game);
      return protocol.commitment(game.link, side, turn.secret);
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

  wantRematch(wanted) {
    this.#update(({ game }) => (game.rematch = wanted));
  }

  resign() {
    this.#update(({ game }) => (game.resigned = true));
  }

  /** Drops what the player chose here and the server never heard, since they have gone on elsewhere. */
  dropUnsent() {
    this.#update(({ game, turn }) => {
      turn.move = undefined;
      if (game) game.resigned = game.rematch = false;
    });
  }

  markLinkKept() {
    this.#update((verified) => (verified.linkKept = true));
  }
}

function check(verified, news) {
  verified.side ??= news.you;
  if (news.you !== verified.side) throw new ProtocolError("The server has moved you out of your seat.");
  if (news.game !== verified.game?.id) open(verified, news);

  const { game } = verified;
  game.names = news.names;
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

  const sent = protocol.readNote(news.note);
  const liar = falseRevealer(game.link, sent);
  if (liar && liar === news.ending?.loser) return; // The server has seen it too, and has ended the game.
  checkThrow(verified, news.note, news.view.roll, news.view.turn);
}

function open(verified, { game: id, number, start, consents }) {
  const { game, side, seed, since } = verified;
  const asked = number <= since[0] || consents[side] === protocol.rematchSeal(seed, number);
  if (side && (!asked || (game && number <= game.number))) {
    throw new ProtocolError("The server has begun a game that you did not ask for.");
  }
  verified.game = { id, number, start, link: protocol.firstLink(id, start), plies: [], rematch: false };
  verified.turn = {};
}

/** Whether the seed answers for the ply in progress. A seat from before there were seeds has plies for which not. */
const seeded = ({ since: [number, ply], game }) =>
  game.number > number || (game.number === number && game.plies.length >= ply);

function add(verified, ply) {
  checkThrow(verified, ply.note, ply.roll, ply.side);
  const { game, turn, seed } = verified;
  if (!turn.dice) throw new ProtocolError("A move was made without a roll.", ply.note);
  const chosen = ply.side === verified.side && ply.move !== "pass" && seeded(verified);
  if (chosen && ply.seal !== protocol.moveSeal(seed, game, ply.move))
    throw new ProtocolError("The server has made a move for you.");
  game.plies.push({ ...ply, tips: turn.dice.tips });
  game.link = protocol.nextLink(game.link, ply);
  verified.turn = {};
}

const falseRevealer = (link, sent) =>
  SIDES.find(
    (side) => sent[side].secret && protocol.commitment(link, side, sent[side].secret) !== sent[side].commitment,
  );

/** Checks the throw in `note`, and the `roll` that the server claims for it, and notes what is new. */
function checkThrow(verified, note, roll, roller) {
  const { game, side, turn, seed, dice } = verified;
  const sent = protocol.readNote(note);
  const broken = (reason) => new ProtocolError(reason, note);
  turn.roller ??= roller;
  if (turn.roller !== roller) throw broken("The server has changed whose turn it is.");
  if (side) {
    const [mine, theirs] = [sent[side].commitment, sent[other(side)].commitment];
    if (mine && seeded(verified)) turn.secret ??= protocol.secretFor(seed, game);
    if (mine && turn.secret && mine !== protocol.commitment(game.link, side, turn.secret)) {
      throw broken("The commitment in your name is not the one that this browser holds.");
    }
    if (theirs) turn.their ??= theirs;
    if (theirs && turn.their !== theirs) throw broken("The other player's commitment was replaced.");
  }
  const liar = falseRevealer(game.link, sent);
  if (liar) throw broken(`A false reveal: ${liar}'s secret does not match its commitment.`);
  const derived = sent.light.secret && sent.dark.secret ? protocol.thrown(dice, game.link, sent) : null;
  if (roll !== (derived?.roll ?? null)) throw broken("The server's roll is not the one that the secrets give.");
  turn.dice = derived;
}
