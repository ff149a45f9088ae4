// A game with a friend on another device: shows what the room's client has verified, in order.

import { activitySignal } from "../activity.js";
import { showDice } from "../board/dice.js";
import { rulesOf } from "../catalogue.js";
import { display } from "../display.js";
import { button, html, primary } from "../dom.js";
import { recordButtons } from "../keeping.js";
import { go } from "../navigation.js";
import { keepGame, keepUnderTab } from "../online/following.js";
import { diceInWords } from "../online/rolls.js";
import { clockWords, presenceWords, secondsLeft, waitWords } from "../online/words.js";
import { invitation, nameField, offerPrivateLink, privateLink } from "../panels/invitation.js";
import { confirmGivingUp, hideCard, sentence, showCard } from "../panels/notices.js";
import { otherGames, showOnlineNotice } from "../panels/online-notice.js";
import { showPlayers } from "../panels/scoreboard.js";
import { other, SIDES } from "../sides.js";
import { openNewGame } from "../starting.js";
import { showEnd } from "./ending.js";
import { join, showNotFound } from "./joining.js";

const MAX_REPLAYED = 6; // A page that is further behind than this jumps to the present.

export async function playOnline(place) {
  const client = await join(place);
  if (client) await new OnlineGame(client).run();
}

class OnlineGame {
  #rules = null;
  /** How far the display has got: the game's `id`, its `plies`, whether the next is `thrown`, and if it is `over`. */
  #shown = null;
  #waiting = false;
  #offered = false;
  #giveUp = button("Give up", () => this.#resign(), { id: "give-up" });
  #callOff = button("", () => this.#confirmCallOff(), { id: "call-off" });

  constructor(client) {
    this.client = client;
    client.addEventListener("news", () => this.#showPlayers(), { signal: activitySignal() });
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
    this.#stop();
  }

  /** Begins to show the next thing that has happened, and returns its promise, or null if there is none. */
  #catchUp() {
    const { game, turn } = this.client.verified;
    const shown = this.#shown;
    if (shown?.id !== game.id || game.plies.length - shown.plies > MAX_REPLAYED) return this.#open();
    const ply = game.plies[shown.plies];
    if (!shown.thrown && (ply || turn.dice)) {
      shown.thrown = true;
      return display.showThrow(ply?.side ?? this.client.news.view.turn, ply ?? turn.dice);
    }
    if (!ply) return null;
    Object.assign(shown, { plies: shown.plies + 1, thrown: false });
    return display.showPly(ply);
  }

  async #open() {
    const rules = await rulesOf(this.client.news.view.variant);
    this.#rules = rules;
    const { game, turn, side } = this.client.verified;
    keepUnderTab(this.client);
    showOnlineNotice();
    display.open({ mode: "online", rules, own: side, who: (each) => this.#who(each), plies: game.plies });
    display.panel(this.#panel(), side ? "Your seat, moves and settings" : undefined);
    this.#offered = false;
    display.tools(side ? [this.#callOff, this.#giveUp] : [html("span", { class: "tag" }, "You are watching")]);
    this.#shown = { id: game.id, plies: game.plies.length, thrown: Boolean(turn.dice), over: this.client.over };
    this.#showPlayers();
    display.show(this.client.news.view);
    if (turn.dice) showDice(turn.dice);
  }

  /** Asks the player for whatever is theirs to do, until the game moves on. */
  async #prompt() {
    const { client } = this;
    const { view, names } = client.news;
    const { game, turn, side } = client.verified;
    const { link } = game;
    const waitAfter = (act) => (answer) => {
      if (client.verified.game.link !== link) return;
      act(answer);
      this.#waiting = true;
      this.#showWait();
    };
    const changed = client.changed();
    display.show(view, { last: game.plies.at(-1) });
    if (side) this.#giveUp.disabled = !names.dark || Boolean(game.resigned);
    if (side && names.dark && !client.verified.linkKept && !this.#offered) {
      this.#offered = true;
      offerPrivateLink(client);
    }
    if (!names.dark) {
      showCard(invitation(client));
    } else if (client.over) {
      this.#showResult();
    } else {
      hideCard();
      const mine = view.turn === side && !game.resigned;
      if (mine && !turn.secret && !turn.dice) display.askRoll(side).then(waitAfter(() => client.roll()));
      else if (mine && turn.dice && !turn.move) display.askMove(view).then(waitAfter(({ move }) => client.play(move)));
      else this.#waiting = true;
      this.#showWait();
    }
    await changed;
    this.#waiting = false;
    display.cancelInput();
  }

  #showPlayers() {
    const { news, verified } = this.client;
    if (!this.#rules) return;
    const note = (side) => (side === verified.side ? "you" : presenceWords(this.client, side));
    const players = Object.fromEntries(SIDES.map((side) => [side, { name: this.#name(side), note: note(side) }]));
    const score = [news.score[this.#near], "–", news.score[other(this.#near)]];
    showPlayers(this.#near, players, score, `Game ${news.number} · ${this.#rules.title}`);
    this.#showWait();
  }

  #showWait() {
    const words = this.#waiting && (clockWords(this.client) ?? waitWords(this.client));
    if (words) display.say(words);
    this.#showCallOff();
  }

  #showCallOff() {
    const { news, offline } = this.client;
    this.#callOff.hidden = !news || offline || news.call_off_in === null;
    if (this.#callOff.hidden) return;
    const minutes = Math.ceil(secondsLeft(news.call_off_in, news) / 60);
    this.#callOff.textContent = minutes ? `Call off in ${minutes} min` : "Call off";
    this.#callOff.disabled = minutes > 0;
  }

  #showResult() {
    const { winner, ending, rematch, view } = this.client.news;
    const { side, game } = this.client.verified;
    const asked = rematch.includes(side);
    const invited = side && rematch.includes(other(side));
    const how = ending && (ending.loser ? `${this.#who(ending.loser)} ${ending.note || "gave up"}` : ending.note);
    if (winner && !this.#shown.over) display.soundEnd(winner);
    this.#shown.over = true;
    const card = {
      title: !winner ? "Game stopped" : winner === side ? "You win" : `${this.#name(winner)} wins`,
      celebrate: winner !== null && winner === side,
      body: [
        how ? sentence(how) : "This browser has checked every roll.",
        invited && `${this.#name(other(side))} would like a rematch.`,
        asked && `Waiting for ${this.#name(other(side))} to accept the rematch.`,
      ],
      actions: [
        side && !asked && primary("Rematch", () => this.client.rematch()),
        asked && button("Withdraw", () => this.client.withdrawRematch()),
        ...recordButtons(keepGame(this.client), "online"),
      ],
    };
    showEnd(card, game.plies, view);
  }

  #stop() {
    const { room, dismissed, gone, withdrawing } = this.client;
    const { foul, game } = this.client.verified;
    if (gone && withdrawing) return go({ mode: "casual" });
    if (gone) return showNotFound(sentence(dismissed));
    const newGame = button("New game", openNewGame);
    if (!this.#shown) display.blank();
    display.clearControls();
    if (foul) {
      const actions = [newGame, ...(game ? recordButtons(keepGame(this.client), "online") : [])];
      showCard({ title: "Game stopped", body: [foul.reason, "The dice can no longer be trusted."], actions });
    } else {
      const again = primary("Rejoin", () => go({ mode: "online", room }));
      showCard({ title: "Not in the game", body: [sentence(dismissed)], actions: [again, newGame] });
    }
  }

  async #resign() {
    if (await confirmGivingUp("Give up this game?")) this.client.resign();
  }

  async #confirmCallOff() {
    if (await confirmGivingUp("End this game with no result?", { yes: "Call it off" })) this.client.callOff();
  }

  #panel() {
    const { client } = this;
    const { verified } = client;
    const seat = verified.side
      ? [nameField(this.#name(verified.side), { renamed: (name) => client.rename(name) }), ...privateLink(client)]
      : [html("p", {}, "Both seats are taken, so you are watching. If one is yours, open your private link.")];
    const dice = `${diceInWords(verified.dice)} Both players' devices make and check each one.`;
    return [html("h2", {}, "Online"), ...seat, html("p", { id: "online-dice", class: "quiet" }, dice), otherGames];
  }
}
