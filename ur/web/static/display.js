// Shows a game and takes the player's rolls and moves, for every kind of opponent.
//
// Input counts only while `askRoll` or `askMove` is waiting, and each takes one answer. So a second click, or a key
// pressed during an animation, does nothing.

import { pause, wait } from "./activity.js";
import { board } from "./board/board.js";
import { dimDice, openDice, showRoll, throwDice } from "./board/dice.js";
import { $, either } from "./dom.js";
import { addMove, listMoves } from "./panels/move-list.js";
import { flash, hideCard, showCard, speak } from "./panels/notices.js";
import { showChance, showTurn } from "./panels/scoreboard.js";
import { change, onChange, settings, UNTIL_HOME } from "./settings.js";
import { playSound } from "./sound.js";

export const READ_MS = 380; // Time to take in a roll, before a move that the player does not choose.
const PASS_MS = 950;
const LINGER_MS = 400; // How long a screen that was left stays in view, so that a quick change does not flicker.

class Display {
  /** The rules on show. */
  rules = null;
  /** What the Analyse tab does on this screen, if it has a position to study. */
  analyse = null;
  #who = null;
  #own = null;
  #onRoll = null;
  #force = null;
  #lingering;

  constructor() {
    for (const target of [$("roll"), $("throw")]) target.addEventListener("click", () => this.#onRoll?.());
    $("more").addEventListener("click", () => document.querySelector("aside").scrollIntoView());
    onChange(() => this.#force?.());
    // Large text wraps the tabs, which leaves the board less room.
    new ResizeObserver(([{ target }]) => {
      document.body.style.setProperty("--header-now", `${target.getBoundingClientRect().height}px`);
    }).observe(document.querySelector("header"));
  }

  /** Stops the screen on show from taking input, and soon hides it, unless the next has set the status line by then. */
  leave() {
    this.analyse = null;
    this.cancelInput();
    $("display").inert = $("panel").inert = $("moves").inert = true;
    clearTimeout(this.#lingering);
    this.#lingering = setTimeout(() => this.showOnly({ title: "Loading…" }), LINGER_MS);
  }

  /** Shows a card that stands alone. */
  showOnly(card) {
    this.blank();
    showCard(card);
  }

  /** Takes away the input, the tools, the notes and the status line, and leaves the board. */
  clearControls() {
    this.cancelInput();
    this.tools([]);
    this.notes([]);
    this.say("");
  }

  /** Leaves nothing of the last screen. */
  blank() {
    document.body.dataset.mode = "blank";
    this.analyse = null;
    this.clearControls();
    this.panel([]);
    hideCard();
  }

  /**
   * Readies the display. `own` is the side of the one player at this screen, if there is one. `who(side)` is how
   * announcements name a side, and `aided` allows hints and chances. A study has `analyse`, and a game has not.
   */
  open({ mode, rules, own = null, aided = false, analyse = null, who = null, plies = [] }) {
    this.blank();
    [this.rules, this.analyse, this.#who, this.#own] = [rules, analyse, who, own];
    document.body.dataset.mode = mode;
    document.body.classList.toggle("aided", aided);
    document.body.classList.toggle("analysing", analyse !== null);
    board.open(rules, own ?? "light", aided, analyse ? null : own);
    listMoves(plies);
    if (!aided) showChance(null);
    openDice(rules);
    this.takeFocus();
    this.scrollIntoView();
  }

  /** On a phone, the panels lie a screen below the board. */
  scrollIntoView() {
    scrollTo(0, 0);
  }

  /** Gives the keyboard to the game, so that Space rolls. */
  takeFocus() {
    if (!document.querySelector("dialog[open]")) $($("card").hidden ? "roll" : "card").focus({ preventScroll: true });
  }

  say(text) {
    clearTimeout(this.#lingering);
    $("display").inert = $("panel").inert = $("moves").inert = false;
    $("status").textContent = text;
  }

  tools(buttons) {
    $("tools").replaceChildren(...buttons);
  }

  /** What must be in view together with the board. */
  notes(parts) {
    $("notes").replaceChildren(...parts);
    this.hint("");
  }

  /** Words that lie over the scoreboard, so that the board keeps its size. */
  hint(text) {
    $("hint").textContent = text;
  }

  /** Falsy `parts` are left out. `more` names the panels on a button, for screens on which they lie below the board. */
  panel(parts, more = "Moves and settings") {
    Object.assign($("more"), { textContent: more, hidden: !more });
    $("panel").replaceChildren(...parts.filter(Boolean));
    $("panel").hidden = parts.length === 0;
  }

  show(view, marks) {
    board.show(view, marks);
    showTurn(view.winner ? null : view.turn);
  }

  /** Stops waiting for a roll or a move. */
  cancelInput() {
    if ($("options").contains(document.activeElement)) $("roll").focus({ preventScroll: true });
    this.#onRoll = this.#force = null;
    $("roll").setAttribute("aria-disabled", true);
    board.picker.cancelInput();
  }

  askRoll(side) {
    const prompt = this.#who(side) === "You" ? "Your turn" : `${this.#who(side)} to roll`;
    this.say(prompt);
    speak(`${prompt}.`);
    $("roll").setAttribute("aria-disabled", false);
    return this.#ask((answer) => (this.#onRoll = answer));
  }

  askMove(view) {
    const { moves } = view;
    const forced = () => moves.length === 1 && (settings.forced || moves[0].move === "pass");
    if (forced()) return pause(moves[0].dst ? READ_MS : 0).then(() => moves[0]);
    const prompt = view.no_entry ? this.#entryRule() : "Choose a piece";
    this.say(prompt);
    speak(moves.length === 1 ? `One move: ${moves[0].words}.` : `${moves.length} moves. The arrow keys choose.`);
    return this.#ask((answer) => {
      const choose = (move) => {
        this.say(`${this.#who(view.turn)} rolled ${view.roll}: ${move.label}`);
        answer(move);
      };
      board.offer(view, choose, (move) => this.say(move ? "Tap again to move" : prompt));
      this.#force = () => forced() && choose(moves[0]);
    });
  }

  #entryRule() {
    return `Entry needs a ${either(this.rules.entry_rolls)}`;
  }

  #ask(offer) {
    return wait(
      new Promise((resolve) =>
        offer((answer) => {
          this.cancelInput();
          resolve(answer);
        }),
      ),
    );
  }

  /** `thrown` has the `tips` and the `roll`. */
  async showThrow(side, thrown) {
    showTurn(side);
    this.say("Rolling…");
    await throwDice(thrown);
    this.say(`${this.#who(side)} rolled ${thrown.roll}`);
    speak(`${this.#who(side)} rolled ${thrown.roll}.`);
  }

  async showPly(ply) {
    const who = this.#who(ply.side);
    addMove(ply);
    if (ply.move === "pass") {
      const words = ply.no_entry ? `${who} cannot move. ${this.#entryRule()}` : `${who} cannot move`;
      this.say(words);
      speak(`${words}. The turn passes.`);
      flash(ply.roll ? "No move: the turn passes" : "Zero: the turn passes");
      await pause(PASS_MS);
    } else {
      this.say(`${who} rolled ${ply.roll}: ${ply.label}`);
      speak(`${who}: ${ply.words}.`);
      await board.move(ply);
      const broughtHome = ply.dst > this.rules.length && ply.side === (this.#own ?? ply.side);
      if (broughtHome && settings.route === UNTIL_HOME) change({ route: false });
      if (ply.repeats) flash(`A ${ply.roll} rolls again`);
      else if (ply.extra_roll) flash(who === "You" ? "Roll again" : "Another roll");
    }
    dimDice();
  }

  /** For the moment at which a game is won. */
  soundEnd(winner) {
    playSound(winner === (this.#own ?? winner) ? "win" : "loss");
  }

  /** Shows the `view` that an earlier `ply` led to, or with none the start. */
  recall(view, ply) {
    const words = ply ? `${this.#who(ply.side)} rolled ${ply.roll}: ${ply.label}` : "The start";
    this.show(view, { last: ply });
    showRoll(ply?.roll ?? null);
    this.say(words);
    speak(`${words}.`);
  }
}

export const display = new Display();
