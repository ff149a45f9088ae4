// A place in an online room. It answers the protocol as news arrives, without waiting for any animation.

import { lifetime, wait } from "../activity.js";
import { Refusal, request, server } from "../connection.js";
import { settings } from "../settings.js";
import { other } from "../sides.js";
import { readNote } from "./fair.js";
import { Ledger } from "./ledger.js";

const ELSEWHERE = { dismissed: "This game is open in another tab." };

/** Fires "news" after each message. */
export class Seat extends EventTarget {
  /** The last news that passed the ledger's checks. */
  news = null;
  /** Why this page can no longer take part, if so. */
  dismissed = null;
  /** Whether the server has no such room, so that joining again cannot help. */
  gone = false;
  #sent = new Set();

  constructor(room) {
    super();
    this.room = room;
    this.ledger = new Ledger(room);
    const signal = lifetime();
    const receive = (event) => event.detail.room === room && this.#receive(event.detail);
    server.addEventListener("room", receive, { signal });
    server.addEventListener("open", () => this.join(), { signal });
    signal.addEventListener("abort", () => request("leave"));
    this.join();
  }

  get kept() {
    return this.ledger.kept;
  }

  get over() {
    return Boolean(this.news.winner || this.news.ending);
  }

  async join() {
    if (this.ledger.superseded) this.#receive(ELSEWHERE);
    if (this.dismissed) return;
    this.#sent.clear();
    try {
      await wait(request("join", { room: this.room, token: this.kept.token, name: settings.name }));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#receive({ dismissed: error.message, gone: error.gone });
    }
  }

  /** Resolves when there is something else to show or to ask. Comings and goings do not count. */
  changed() {
    const phase = () => {
      const { news, kept, dismissed } = this;
      const table = news && [news.game, news.view.position, news.names.dark !== undefined, news.ending, news.rematch];
      return JSON.stringify([dismissed, kept.foul, kept.game?.plies.length, Boolean(kept.turn.secret), table]);
    };
    const before = phase();
    const done = new AbortController();
    return wait(
      new Promise((resolve) =>
        this.addEventListener("news", () => phase() !== before && resolve(done.abort()), { signal: done.signal }),
      ),
    );
  }

  roll() {
    const commitment = this.ledger.commitment();
    if (this.ledger.stored) this.#send("commit", { commitment });
    else this.#cannotStore();
  }

  play(move) {
    this.ledger.choose(move);
    this.#send("play", { move: this.kept.turn.move });
  }

  resign() {
    this.#send("resign");
  }

  rematch() {
    this.ledger.askRematch();
    this.#send("rematch");
  }

  #receive(news) {
    if (this.dismissed) return;
    if (news.dismissed || this.ledger.superseded) {
      this.dismissed = (this.ledger.superseded ? ELSEWHERE : news).dismissed;
      this.gone = Boolean(news.gone);
      if (this.gone) this.ledger.markUnderWay(false);
    } else if (this.news || news.since === 0) {
      // Anything before the first full account was meant for an earlier visit.
      this.ledger.accept(news);
      if (!this.kept.foul) {
        this.news = { ...news, received: performance.now() };
        this.ledger.markUnderWay(Boolean(news.names.dark) && !this.over);
        this.#respond();
      }
    }
    this.dispatchEvent(new Event("news"));
  }

  /** The side that is not rolling commits only once the roller has, and so only while it is here to reveal. */
  #respond() {
    const {
      news,
      kept: { side, turn },
    } = this;
    if (!side || this.over) return;
    const sent = readNote(news.note);
    if (!sent[side].commitment) {
      if (sent[other(side)].commitment || turn.secret) this.roll();
    } else if (turn.their && !news.revealed.includes(side)) {
      const secret = this.ledger.secretToReveal();
      if (secret) this.#send("reveal", { secret });
      else this.#cannotStore();
    } else if (turn.move) {
      this.play(turn.move);
    }
  }

  #cannotStore() {
    this.#receive({ dismissed: "Fair dice need this browser's storage, which is full or switched off." });
  }

  #send(type, fields) {
    const {
      token,
      game: { link, number },
    } = this.kept;
    if (this.#sent.has(type + link)) return;
    this.#sent.add(type + link);
    request(type, { room: this.room, token, link, number, ...fields }).catch((error) => {
      if (!error.late) this.#receive({ dismissed: error.message, gone: error.gone });
    });
  }
}
