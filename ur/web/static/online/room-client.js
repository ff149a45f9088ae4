// The client of an online room. It answers the protocol as news arrives, without waiting for any animation.

import { activitySignal, wait } from "../activity.js";
import { Refusal, request, server } from "../connection.js";
import { settings } from "../settings.js";
import { other } from "../sides.js";
import { moveSeal, readNote, rematchSeal } from "./commit-reveal.js";
import { Verifier } from "./verifier.js";

const ELSEWHERE = { dismissed: "This game is open in another tab, or on another device." };

/** Fires "news" after each message. */
export class RoomClient extends EventTarget {
  /** The last news that passed the verifier's checks. */
  news = null;
  /** Why this page can no longer take part, if so. */
  dismissed = null;
  /** Whether the server has no such room, so that joining again cannot help. */
  gone = false;
  /** Whether the connection has been lost since the last news. */
  offline = false;
  /** Whether the player has asked to withdraw the invitation. */
  withdrawing = false;
  #joining = false;
  #sent = new Set();
  #open = new AbortController();

  /** With `resume`, the player did not ask for the room, so a seat that another device has taken is left there. */
  constructor(room, dice, resume) {
    super();
    this.room = room;
    this.verifier = new Verifier(room, dice);
    const { game, underWay } = this.verified;
    /** The stage at which the player last left the room, if a game had begun. */
    this.resumed = game?.names?.dark ? { number: game.number, underWay } : null;
    const { signal } = this.#open;
    const receive = (event) => event.detail.room === room && this.#receive(event.detail);
    server.addEventListener("room", receive, { signal });
    const lose = () => {
      this.offline = true;
      this.dispatchEvent(new Event("news"));
    };
    server.addEventListener("close", lose, { signal });
    server.addEventListener("open", () => this.#join(true), { signal });
    this.#join(resume);
  }

  get closed() {
    return this.#open.signal.aborted;
  }

  close() {
    if (!this.closed) request("leave", { room: this.room });
    this.#open.abort();
  }

  get verified() {
    return this.verifier.verified;
  }

  get over() {
    return Boolean(this.news.winner || this.news.ending);
  }

  async #join(resume) {
    if (this.verifier.superseded) this.#receive(ELSEWHERE);
    if (this.closed || this.#joining) return; // The connection repeats a request until it is answered.
    this.#sent.clear();
    this.#joining = true;
    const { token, device } = this.verified;
    try {
      await request("join", { room: this.room, token, device, name: settings.name, ...(resume && { resume }) });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#receive({ dismissed: error.message, gone: error.gone });
    } finally {
      this.#joining = false;
    }
  }

  /** Resolves when there is something else to show or to ask. Comings and goings do not count. */
  changed() {
    const phase = () => {
      const { news, verified, dismissed } = this;
      const { foul, game, turn } = verified;
      const players = news && (this.over ? news.names : Boolean(news.names.dark));
      const room = news && [news.game, news.view.position, players, news.ending, news.rematch];
      return JSON.stringify([dismissed, foul, game?.plies.length, game?.resigned, Boolean(turn.secret), room]);
    };
    const before = phase();
    const done = new AbortController();
    activitySignal().addEventListener("abort", () => done.abort(), { signal: done.signal });
    return wait(
      new Promise((resolve) =>
        this.addEventListener("news", () => phase() !== before && resolve(done.abort()), { signal: done.signal }),
      ),
    );
  }

  roll() {
    const commitment = this.verifier.commitment();
    if (this.verifier.stored) this.#send("commit", { commitment });
    else this.#cannotStore();
  }

  play(move) {
    this.verifier.choose(move);
    const { seed, game, turn } = this.verified;
    this.#send("play", { move: turn.move, seal: moveSeal(seed, game, turn.move) });
  }

  /** Like a move, it is stored first, and sent again until the server has it. */
  resign() {
    this.verifier.resign();
    this.#send("resign");
    this.dispatchEvent(new Event("news"));
  }

  rematch() {
    this.verifier.wantRematch(true);
    this.#send("rematch", { seal: rematchSeal(this.verified.seed, this.verified.game.number + 1) });
  }

  withdrawRematch() {
    const { link, number } = this.verified.game;
    this.verifier.wantRematch(false);
    this.#sent.delete(`rematch${link}`);
    this.#request("withdraw_rematch", { number });
  }

  withdrawInvitation() {
    this.withdrawing = true;
    this.#request("withdraw_invitation");
  }

  /** Ends the game with no result. */
  callOff() {
    this.#request("call_off", { number: this.verified.game.number });
  }

  rename(name) {
    this.#request("rename", { name });
  }

  #receive(news) {
    if (this.closed) return;
    if (news.dismissed || this.verifier.superseded) {
      this.dismissed = (this.verifier.superseded ? ELSEWHERE : news).dismissed;
      this.gone = Boolean(news.gone);
      if (this.gone) this.verifier.markUnderWay(false);
    } else if (this.news || news.since === 0) {
      // Anything before the first full history was meant for an earlier visit.
      if (news.moved) this.verifier.dropUnsent();
      this.offline = false;
      this.verifier.accept(news);
      if (!this.verified.foul) {
        this.news = { ...news, received: performance.now() };
        this.verifier.markUnderWay(Boolean(news.names.dark) && !this.over);
        this.#respond();
      }
    }
    if (this.dismissed || this.verified.foul) this.close();
    this.dispatchEvent(new Event("news"));
  }

  /** Sends whatever the server lacks. The side that is not rolling commits only once the roller has. */
  #respond() {
    const { news } = this;
    const { side, game, turn } = this.verified;
    if (!side) return;
    const sent = readNote(news.note);
    if (this.over) {
      if (game.rematch && !news.rematch.includes(side)) this.rematch();
    } else if (game.resigned) {
      this.#send("resign");
    } else if (!sent[side].commitment) {
      if (sent[other(side)].commitment || turn.secret) this.roll();
    } else if (!turn.secret && !turn.dice) {
      this.#receive({ dismissed: "This roll was begun in another browser, which must finish it." });
    } else if (sent[other(side)].commitment && !news.revealed.includes(side)) {
      const secret = this.verifier.secretToReveal();
      if (secret) this.#send("reveal", { secret });
      else this.#cannotStore();
    } else if (turn.move && turn.dice) {
      this.play(turn.move);
    }
  }

  #cannotStore() {
    this.#receive({ dismissed: "Fair dice need this browser's storage, which is full or switched off." });
  }

  #send(type, fields) {
    const { link, number } = this.verified.game;
    if (this.#sent.has(type + link)) return;
    this.#sent.add(type + link);
    this.#request(type, { link, number, ...fields });
  }

  #request(type, fields) {
    request(type, { room: this.room, ...fields }).catch((error) => {
      if (!error.late) this.#receive({ dismissed: error.message, gone: error.gone });
    });
  }
}
