// The client of an online room. It answers the protocol as news arrives, without waiting for any animation.

import { activitySignal, wait } from "../activity.js";
import { Refusal, request, server } from "../connection.js";
import { settings } from "../settings.js";
import { other } from "../sides.js";
import { readNote } from "./commit-reveal.js";
import { Verifier } from "./verifier.js";

const ELSEWHERE = { dismissed: "This game is open in another tab." };

/** Fires "news" after each message. */
export class RoomClient extends EventTarget {
  /** The last news that passed the verifier's checks. */
  news = null;
  /** Why this page can no longer take part, if so. */
  dismissed = null;
  /** Whether the server has no such room, so that joining again cannot help. */
  gone = false;
  #sent = new Set();

  constructor(room) {
    super();
    this.room = room;
    this.verifier = new Verifier(room);
    const signal = activitySignal();
    const receive = (event) => event.detail.room === room && this.#receive(event.detail);
    server.addEventListener("room", receive, { signal });
    server.addEventListener("open", () => this.join(), { signal });
    signal.addEventListener("abort", () => request("leave"));
    this.join();
  }

  get verified() {
    return this.verifier.verified;
  }

  get over() {
    return Boolean(this.news.winner || this.news.ending);
  }

  async join() {
    if (this.verifier.superseded) this.#receive(ELSEWHERE);
    if (this.dismissed) return;
    this.#sent.clear();
    try {
      await wait(request("join", { room: this.room, token: this.verified.token, name: settings.name }));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#receive({ dismissed: error.message, gone: error.gone });
    }
  }

  /** Resolves when there is something else to show or to ask. Comings and goings do not count. */
  changed() {
    const phase = () => {
      const { news, verified, dismissed } = this;
      const room = news && [news.game, news.view.position, news.names.dark !== undefined, news.ending, news.rematch];
      return JSON.stringify([
        dismissed,
        verified.foul,
        verified.game?.plies.length,
        Boolean(verified.turn.secret),
        room,
      ]);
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
    const commitment = this.verifier.commitment();
    if (this.verifier.stored) this.#send("commit", { commitment });
    else this.#cannotStore();
  }

  play(move) {
    this.verifier.choose(move);
    this.#send("play", { move: this.verified.turn.move });
  }

  resign() {
    this.#send("resign");
  }

  rematch() {
    this.verifier.askRematch();
    this.#send("rematch");
  }

  #receive(news) {
    if (this.dismissed) return;
    if (news.dismissed || this.verifier.superseded) {
      this.dismissed = (this.verifier.superseded ? ELSEWHERE : news).dismissed;
      this.gone = Boolean(news.gone);
      if (this.gone) this.verifier.markUnderWay(false);
    } else if (this.news || news.since === 0) {
      // Anything before the first full history was meant for an earlier visit.
      this.verifier.accept(news);
      if (!this.verified.foul) {
        this.news = { ...news, received: performance.now() };
        this.verifier.markUnderWay(Boolean(news.names.dark) && !this.over);
        this.#respond();
      }
    }
    this.dispatchEvent(new Event("news"));
  }

  /** The side that is not rolling commits only once the roller has, and so only while it is here to reveal. */
  #respond() {
    const {
      news,
      verified: { side, turn },
    } = this;
    if (!side || this.over) return;
    const sent = readNote(news.note);
    if (!sent[side].commitment) {
      if (sent[other(side)].commitment || turn.secret) this.roll();
    } else if (turn.their && !news.revealed.includes(side)) {
      const secret = this.verifier.secretToReveal();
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
    } = this.verified;
    if (this.#sent.has(type + link)) return;
    this.#sent.add(type + link);
    request(type, { room: this.room, token, link, number, ...fields }).catch((error) => {
      if (!error.late) this.#receive({ dismissed: error.message, gone: error.gone });
    });
  }
}
