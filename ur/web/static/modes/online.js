// A game with a friend on another device: shows what the room's client has verified, in order.

import { activitySignal } from "../activity.js";
import { showDice } from "../board/dice.js";
import { catalogue, rulesOf } from "../catalogue.js";
import { request } from "../connection.js";
import { display } from "../display.js";
import { $, button, html } from "../dom.js";
import { go } from "../navigation.js";
import { randomHex } from "../online/commit-reveal.js";
import { RoomClient } from "../online/room-client.js";
import { Verifier } from "../online/verifier.js";
import { invitation } from "../panels/invitation.js";
import { confirmGivingUp, hideCard, sentence, showCard } from "../panels/notices.js";
import { showPlayers } from "../panels/scoreboard.js";
import { recordButtons } from "../records.js";
import { change, settings } from "../settings.js";
import { other, SIDES } from "../sides.js";

const MOST_REPLAYED = 6; // A page that is further behind than this jumps to the present.
const QUIET_SECONDS = 3; // A reveal that takes longer than this brings up the clock.

export async function hostOnline(variant) {
  const token = randomHex();
  const { room } = await request("host", { variant, token, name: settings.name });
  new Verifier(room, token);
  go({ mode: "online", room });
}

export const playOnline = ({ room }) => new OnlineGame(new RoomClient(room)).run();

class OnlineGame {
  #rules = null;
  /** How far the display has got: the game's `id`, its `plies`, and whether the next one's dice are `thrown`. */
  #shown = null;
  #waiting = false;

  constructor(client) {
    this.client = client;
    client.addEventListener("news", () => this.#showPlayers());
    const clock = setInterval(() => this.#showWait(), 1000);
    activitySignal().addEventListener("abort", () => clearInterval(clock));
  }

  get #near() {
    return this.client.verified.side ?? "light";
  }

  #name(side) {
    return this.client.news?.names[side] ?? "Your friend";
  }

  #who(side) {
    return side === this.client.verified.side ? "You" : this.#name(side);
  }

  async run() {
    const { client } = this;
    while (!client.dismissed && !client.verified.foul) {
      await (client.news ? (this.#catchUp() ?? this.#prompt()) : client.changed());
    }
    await this.#stop();
  }

  /** Begins to show the next thing that has happened, and returns its promise, or null if there is none. */
  #catchUp() {
    const {
      news,
      verified: { game, turn },
    } = this.client;
    const shown = this.#shown;
    if (shown?.id !== game.id || game.plies.length - shown.plies > MOST_REPLAYED) return this.#open();
    const ply = game.plies[shown.plies];
    if (!shown.thrown && (ply || turn.dice)) {
      shown.thrown = true;
      return display.showThrow(ply?.side ?? news.view.turn, ply ?? turn.dice);
    }
    if (!ply) return null;
    Object.assign(shown, { plies: shown.plies + 1, thrown: false });
    return display.showPly(ply);
  }

  async #open() {
    const rules = await rulesOf(this.client.news.view.variant);
    this.#rules = rules;
    const {
      news,
      verified: { game, turn, side },
    } = this.client;
    display.open({ mode: "online", rules, near: this.#near, who: (each) => this.#who(each), plies: game.plies });
    display.panel(this.#panel());
    if (side) display.tools([button("Give up", () => this.#resign(), { id: "give-up" })]);
    this.#shown = { id: game.id, plies: game.plies.length, thrown: Boolean(turn.dice) };
    this.#showPlayers();
    display.show(news.view);
    if (turn.dice) showDice(turn.dice);
  }

  /** Asks the player for whatever is theirs to do, until the game moves on. */
  async #prompt() {
    const { client } = this;
    const {
      news: { view, names },
      verified: { game, turn, side },
    } = client;
    const { link } = game;
    const waitAfter = (act) => (answer) => {
      if (client.verified.game.link !== link) return;
      act(answer);
      this.#waiting = true;
      this.#showWait();
    };
    const changed = client.changed();
    display.show(view, { last: game.plies.at(-1) });
    if (side) $("give-up").disabled = client.over || !names.dark;
    if (!names.dark) {
      showCard(invitation(client.room));
    } else if (client.over) {
      this.#showResult();
    } else {
      hideCard();
      const mine = view.turn === side;
      if (mine && !turn.secret) display.askRoll(side).then(waitAfter(() => client.roll()));
      else if (mine && turn.dice && !turn.move) display.askMove(view).then(waitAfter(({ move }) => client.play(move)));
      else this.#waiting = true;
      this.#showWait();
    }
    await changed;
    this.#waiting = false;
    display.cancelInput();
  }

  #showPlayers() {
    const {
      news,
      verified: { side: mine },
    } = this.client;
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
      verified: { side },
    } = this.client;
    const left = Math.max(0, news.seconds_left - (performance.now() - news.received) / 1000);
    const awaited = side ? other(side) : news.view.turn;
    if (news.seconds_left !== null && left < catalogue.limits.reveal_seconds - QUIET_SECONDS) {
      display.say(`${this.#name(other(news.revealed[0]))} must reveal within ${Math.ceil(left)} s, or forfeit`);
    } else if (!news.present.includes(awaited)) {
      display.say(`Waiting for ${this.#name(awaited)} to come back`);
    } else if (news.view.turn !== side) {
      display.say(`${this.#name(news.view.turn)} to ${news.view.roll === null ? "roll" : "move"}`);
    } else if (news.view.roll === null) {
      display.say("Rolling…");
    }
  }

  #showResult() {
    const {
      news: { winner, ending, rematch },
      verified: { side },
    } = this.client;
    const asked = rematch.includes(side);
    const invited = side && rematch.includes(other(side));
    const how = ending && (ending.loser ? `${this.#who(ending.loser)} ${ending.note || "gave up"}` : ending.note);
    display.say("");
    showCard({
      title: !winner ? "Game stopped" : winner === side ? "You win" : `${this.#name(winner)} wins`,
      celebrate: winner !== null && winner === side,
      body: [
        how ? sentence(how) : "This browser has checked every roll.",
        invited && `${this.#name(other(side))} would like a rematch.`,
        asked && `Waiting for ${this.#name(other(side))} to accept the rematch.`,
      ],
      actions: [
        side && !asked && button("Rematch", () => this.client.rematch(), { class: "primary" }),
        ...this.#recordButtons({ ending, note: this.client.news.note, roll: this.client.news.view.roll }),
      ],
    });
  }

  #recordButtons(end) {
    const { id, start, plies } = this.client.verified.game;
    return recordButtons({ id, start, plies, ...this.client.news?.names, ...end }, "online", this.#near);
  }

  async #stop() {
    const {
      dismissed,
      gone,
      verified: { foul, game },
    } = this.client;
    if (!this.#rules) {
      display.open({ mode: "online", rules: await rulesOf(game?.start.split(" ")[0] ?? "finkel"), near: this.#near });
      showPlayers(this.#near, { light: { name: "Light" }, dark: { name: "Dark" } }, [], "Online");
    }
    const newGame = button("New game", () => $("open-new").click(), { class: gone ? "primary" : null });
    display.cancelInput();
    display.tools([]);
    display.say("");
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
    if (await confirmGivingUp("Give up this game?")) this.client.resign();
  }

  #panel() {
    const { name_length: maxlength, reveal_seconds: seconds } = catalogue.limits;
    const rename = ({ target }) => {
      change({ name: target.value });
      this.client.join();
    };
    return [
      html("h2", {}, "Online"),
      this.client.verified.side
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
