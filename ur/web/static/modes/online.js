// A game with a friend on another device: shows what the seat has checked, in order.

import { lifetime } from "../activity.js";
import { showDice } from "../board/dice.js";
import { catalogue, rulesOf } from "../catalogue.js";
import { request } from "../connection.js";
import { $, button, html } from "../dom.js";
import { go } from "../navigation.js";
import { randomHex } from "../online/fair.js";
import { Ledger } from "../online/ledger.js";
import { Seat } from "../online/seat.js";
import { invitation } from "../panels/invitation.js";
import { confirmGivingUp, hideCard, sentence, showCard } from "../panels/notices.js";
import { showPlayers } from "../panels/scoreboard.js";
import { recordButtons } from "../records.js";
import { change, settings } from "../settings.js";
import { other, SIDES } from "../sides.js";
import { stage } from "../stage.js";

const MOST_REPLAYED = 6; // A page that is further behind than this jumps to the present.
const QUIET_SECONDS = 3; // A reveal that takes longer than this brings up the clock.

export async function hostOnline(variant) {
  const token = randomHex();
  const { room } = await request("host", { variant, token, name: settings.name });
  new Ledger(room, token);
  go({ mode: "online", room });
}

export const playOnline = ({ room }) => new Table(new Seat(room)).run();

class Table {
  #rules = null;
  /** How far the stage has got: the game's `id`, its `plies`, and whether the next one's dice are `thrown`. */
  #shown = null;
  #waiting = false;

  constructor(seat) {
    this.seat = seat;
    seat.addEventListener("news", () => this.#showCompany());
    const clock = setInterval(() => this.#showWait(), 1000);
    lifetime().addEventListener("abort", () => clearInterval(clock));
  }

  get #near() {
    return this.seat.kept.side ?? "light";
  }

  #name(side) {
    return this.seat.news?.names[side] ?? "Your friend";
  }

  #who(side) {
    return side === this.seat.kept.side ? "You" : this.#name(side);
  }

  async run() {
    const { seat } = this;
    while (!seat.dismissed && !seat.kept.foul) {
      await (seat.news ? (this.#catchUp() ?? this.#prompt()) : seat.changed());
    }
    await this.#stop();
  }

  /** Begins to show the next thing that has happened, and returns its promise, or null if there is none. */
  #catchUp() {
    const {
      news,
      kept: { game, turn },
    } = this.seat;
    const shown = this.#shown;
    if (shown?.id !== game.id || game.plies.length - shown.plies > MOST_REPLAYED) return this.#open();
    const ply = game.plies[shown.plies];
    if (!shown.thrown && (ply || turn.dice)) {
      shown.thrown = true;
      return stage.showThrow(ply?.side ?? news.view.turn, ply ?? turn.dice);
    }
    if (!ply) return null;
    Object.assign(shown, { plies: shown.plies + 1, thrown: false });
    return stage.showPly(ply);
  }

  async #open() {
    const rules = await rulesOf(this.seat.news.view.variant);
    this.#rules = rules;
    const {
      news,
      kept: { game, turn, side },
    } = this.seat;
    stage.open({ mode: "online", rules, near: this.#near, who: (each) => this.#who(each), plies: game.plies });
    stage.panel(this.#panel());
    if (side) stage.tools([button("Give up", () => this.#resign(), { id: "give-up" })]);
    this.#shown = { id: game.id, plies: game.plies.length, thrown: Boolean(turn.dice) };
    this.#showCompany();
    stage.show(news.view);
    if (turn.dice) showDice(turn.dice);
  }

  /** Asks the player for whatever is theirs to do, until the game moves on. */
  async #prompt() {
    const { seat } = this;
    const {
      news: { view, names },
      kept: { game, turn, side },
    } = seat;
    const { link } = game;
    const waitAfter = (act) => (answer) => {
      if (seat.kept.game.link !== link) return;
      act(answer);
      this.#waiting = true;
      this.#showWait();
    };
    const changed = seat.changed();
    stage.show(view, { last: game.plies.at(-1) });
    if (side) $("give-up").disabled = seat.over || !names.dark;
    if (!names.dark) {
      showCard(invitation(seat.room));
    } else if (seat.over) {
      this.#showResult();
    } else {
      hideCard();
      const mine = view.turn === side;
      if (mine && !turn.secret) stage.askRoll(side).then(waitAfter(() => seat.roll()));
      else if (mine && turn.dice && !turn.move) stage.askMove(view).then(waitAfter(({ move }) => seat.play(move)));
      else this.#waiting = true;
      this.#showWait();
    }
    await changed;
    this.#waiting = false;
    stage.withdraw();
  }

  #showCompany() {
    const {
      news,
      kept: { side: mine },
    } = this.seat;
    if (!this.#rules) return;
    const note = (side) =>
      side === mine ? "you" : !news.names[side] ? "invited" : news.present.includes(side) ? "here" : "away";
    const players = Object.fromEntries(SIDES.map((side) => [side, { name: this.#name(side), note: note(side) }]));
    const score = [news.score[this.#near], "–", news.score[other(this.#near)]];
    showPlayers(this.#near, players, score, `Game ${news.number} · ${this.#rules.title}`);
    this.#showWait();
  }

  #showWait() {
    if (!this.#waiting) return;
    const {
      news,
      kept: { side },
    } = this.seat;
    const left = Math.max(0, news.seconds_left - (performance.now() - news.received) / 1000);
    const awaited = side ? other(side) : news.view.turn;
    if (news.seconds_left !== null && left < catalogue.limits.reveal_seconds - QUIET_SECONDS) {
      stage.say(`${this.#name(other(news.revealed[0]))} must reveal within ${Math.ceil(left)} s, or forfeit`);
    } else if (!news.present.includes(awaited)) {
      stage.say(`Waiting for ${this.#name(awaited)} to come back`);
    } else if (news.view.turn !== side) {
      stage.say(`${this.#name(news.view.turn)} to ${news.view.roll === null ? "roll" : "move"}`);
    } else if (news.view.roll === null) {
      stage.say("Rolling…");
    }
  }

  #showResult() {
    const {
      news: { winner, ending, rematch },
      kept: { side },
    } = this.seat;
    const asked = rematch.includes(side);
    const invited = side && rematch.includes(other(side));
    const how = ending && (ending.loser ? `${this.#who(ending.loser)} ${ending.note || "gave up"}` : ending.note);
    stage.say("");
    showCard({
      title: !winner ? "Game stopped" : winner === side ? "You win" : `${this.#name(winner)} wins`,
      festive: winner !== null && winner === side,
      body: [
        how ? sentence(how) : "This browser has checked every roll.",
        invited && `${this.#name(other(side))} would like a rematch.`,
        asked && `Waiting for ${this.#name(other(side))} to accept the rematch.`,
      ],
      actions: [
        side && !asked && button("Rematch", () => this.seat.rematch(), { class: "primary" }),
        ...this.#recordButtons({ ending, note: this.seat.news.note, roll: this.seat.news.view.roll }),
      ],
    });
  }

  #recordButtons(end) {
    const { id, start, plies } = this.seat.kept.game;
    return recordButtons({ id, start, plies, ...this.seat.news?.names, ...end }, "online", this.#near);
  }

  async #stop() {
    const {
      dismissed,
      gone,
      kept: { foul, game },
    } = this.seat;
    if (!this.#rules) {
      stage.open({ mode: "online", rules: await rulesOf(game?.start.split(" ")[0] ?? "finkel"), near: this.#near });
      showPlayers(this.#near, { light: { name: "Light" }, dark: { name: "Dark" } }, [], "Online");
    }
    const newGame = button("New game", () => $("open-new").click(), { class: gone ? "primary" : null });
    stage.withdraw();
    stage.tools([]);
    stage.say("");
    request("leave");
    if (foul) {
      const ending = { reason: "abandoned", note: foul.reason };
      const actions = [newGame, ...this.#recordButtons({ ending, note: foul.note })];
      showCard({ title: "Game stopped", body: [foul.reason, "The dice can no longer be trusted."], actions });
    } else if (gone) {
      const advice = "If a friend invited you, ask them to send the whole link again.";
      showCard({ title: "Game not found", body: [sentence(dismissed), advice], actions: [newGame] });
    } else {
      const again = button("Rejoin", () => go({ mode: "online" }), { class: "primary" });
      showCard({ title: "Not in the game", body: [sentence(dismissed)], actions: [again, newGame] });
    }
  }

  async #resign() {
    if (await confirmGivingUp("Give up this game?")) this.seat.resign();
  }

  #panel() {
    const { name_length: maxlength, reveal_seconds: seconds } = catalogue.limits;
    const rename = ({ target }) => {
      change({ name: target.value });
      this.seat.join();
    };
    return [
      html("h2", {}, "Online"),
      this.seat.kept.side
        ? html("label", {}, "Your name", html("input", { value: settings.name, maxlength, change: rename }))
        : html("p", {}, "Both seats are taken, so you are watching."),
      html(
        "p",
        { class: "quiet" },
        `Both devices make and check every roll. Holding one up for ${seconds} seconds forfeits the game.`,
      ),
    ];
  }
}
