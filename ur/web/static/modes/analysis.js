// Setting up any position, and ranking its moves.

import { wait } from "../activity.js";
import { board } from "../board/board.js";
import { showRoll } from "../board/dice.js";
import { rulesOf } from "../catalogue.js";
import { ask, dropStudy, ifRefused, Refusal, study } from "../connection.js";
import { display } from "../display.js";
import { actionRow, button, clickEnded, html, orderedList, percent, quiet, range } from "../dom.js";
import { go, here, stay } from "../navigation.js";
import { remark } from "../panels/move-list.js";
import { sentence, speak, toast } from "../panels/notices.js";
import { chooseFile } from "../panels/open-file.js";
import { positionForm } from "../panels/position-form.js";
import { showChance, showPlayers } from "../panels/scoreboard.js";
import { change, settings } from "../settings.js";
import { SIDES, TITLES, UNNAMED } from "../sides.js";
import { solve } from "../solving.js";
import { save } from "../storage.js";
import { mayStart } from "../unfinished.js";
import { startPractice } from "./casual.js";

const ORIGINS = { casual: "game", puzzles: "puzzle" };

const problem = (text) => html("p", { class: "problem" }, text);

/** `review` is the place in a game, a review or a puzzle from which the position came, if any, and `own` the player's side there. */
export async function analyse({ position, review, own = null }) {
  await new PositionEditor(review, own).show(await ask("view", { position }));
}

class PositionEditor {
  view = null;
  #earlier = [];
  #edits = Promise.resolve();
  /** Whether the notation field holds something that is no position. */
  #mistyped = false;
  #results = html("div", { id: "results" });
  #why = html("div", { id: "why" });
  #method = quiet();
  #undo = button("Undo", () => this.#queue(() => this.#goBack()), { "aria-keyshortcuts": "U" });
  #playOn = button("Play from here", () => this.#refine(() => this.#play()));
  #exact = button("Solve for exact values", () => this.#solve(), { id: "exact", hidden: "" });

  constructor(review, own) {
    this.review = review;
    this.own = own;
  }

  #open(rules) {
    this.rules = rules;
    const home = rules.length + 1;
    this.form = positionForm(rules, {
      rules: (variant) => this.#queue(() => this.#transfer(variant)),
      notation: (text) => this.#queue(() => this.#read(text)),
      entered: () => this.#refine(() => display.scrollIntoView()),
      turn: (turn) => this.#refine(() => this.#arrange({ turn })),
      roll: (roll) => this.#refine(() => this.#arrange({ roll })),
      home: (side, count) =>
        this.#refine(() => this.#arrange({ [side]: [...this.view[side].squares, ...range(count).map(() => home)] })),
      depth: (depth) => {
        change({ depth });
        this.#refine(() => this.show(this.view));
      },
    });
    const clear = button("Clear", () => this.#queue(() => this.#arrange({ light: [], dark: [] })));
    const focused = document.activeElement?.id;
    display.open({ mode: "analysis", rules, own: this.own, aided: true, analyse: () => display.scrollIntoView() });
    document.body.classList.toggle("short-board", Math.max(...rules.tiles.map(({ cell }) => cell[0])) < 8);
    display.tools([this.#undo, clear, this.#playOn]);
    display.notes([this.form.rolls, this.#results, this.#why]);
    const panel = [
      this.review && button(`‹ Return to the ${ORIGINS[this.review.mode] ?? "review"}`, () => go(this.review)),
      html("h2", {}, "Position"),
      ...this.form.fields,
      this.#method,
      actionRow(this.#exact, button("Open a saved game", chooseFile)),
    ];
    display.panel(panel, "Pick a tile, or set rules and turn");
    document.getElementById(focused)?.focus({ preventScroll: true });
    showPlayers(this.own ?? "light", UNNAMED, ["Analysis"], rules.title);
    board.edit(({ name }) => this.#queue(() => this.#cycle(name)));
  }

  /** `opened` is the move that led here, with its `side`, if the player came by opening it. */
  async show(view, opened = null) {
    if (view.variant !== this.rules?.name) this.#open(await rulesOf(view.variant));
    [this.view, this.#mistyped] = [view, false];
    save("analysis", view.position);
    stay({ position: view.position });
    display.show(view);
    display.say(view.winner ? `${TITLES[view.winner]} has won` : "Pick a tile to edit");
    showRoll(view.roll);
    this.form.show(view);
    this.#undo.disabled = this.#earlier.length === 0;
    this.#playOn.disabled = view.winner !== null;
    this.#weigh(view, opened).catch(ifRefused(({ message }) => this.#withoutFigures(problem(sentence(message)))));
  }

  /** A later call cancels an earlier one's search. */
  async #weigh(view, opened) {
    this.#withoutFigures(quiet("Thinking…"));
    const { light, choices, rolls, exact, method } = await study("analyse", {
      position: view.position,
      depth: Number(settings.depth),
    });
    const [best] = choices;
    const named = choices.flatMap(({ src, dst, named = [] }) => [[view.turn, src], [view.turn, dst], ...named]);
    const open = (choice) =>
      this.#queue(async () => {
        const after = await ask("move", { position: view.position, move: choice.move });
        await this.#advance(after.view, { ...choice, side: view.turn });
      });
    const stepInto = ({ roll }) => this.#refine(() => this.#arrange({ roll }));
    showChance(light, view);
    board.showArrows(best?.dst ? [{ ...best, named, kind: "best" }] : []);
    this.#results.replaceChildren(...(best ? ranking(view, choices, open) : nextRolls(view, rolls, opened, stepInto)));
    this.#why.textContent = best?.why ?? "";
    this.#method.textContent = method;
    this.#exact.hidden = exact || !this.rules.solvable;
    if (!view.winner) this.form.showExact(exact);
    speak(`${view.words} Light wins ${percent(light)}.${best ? ` Best: ${best.words}. ${best.why}` : ""}`);
  }

  #withoutFigures(words) {
    showChance(undefined);
    board.showArrows([]);
    this.#results.replaceChildren(words);
    this.#why.textContent = "";
    this.#method.textContent = "";
  }

  /** Quick changes take their turns, so that none is lost. A menu goes back if its change is not made. */
  #queue(edit) {
    this.#edits = this.#edits
      .then(edit)
      .catch(reportError)
      .then(() => this.form.showMenus(this.view));
  }

  /** Queues something that builds on the position in the notation field, and so cannot follow a typo. */
  #refine(edit) {
    this.#queue(() => this.#mistyped || edit());
  }

  #advance(view, opened = null) {
    this.#earlier.push(this.view);
    return this.show(view, opened);
  }

  #goBack() {
    return this.show(this.#mistyped ? this.view : (this.#earlier.pop() ?? this.view));
  }

  async #read(position) {
    await wait(clickEnded()); // The field may have been left for a control that the new position moves or replaces.
    try {
      await this.#advance(await ask("view", { position, variant: this.rules.name }));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      [this.#mistyped, this.#undo.disabled] = [true, false];
      dropStudy();
      this.form.showProblem(sentence(error.message));
      this.#withoutFigures(problem("The notation is not a position. Mend it, or undo."));
    }
  }

  async #arrange(changes) {
    const { variant, turn, roll, pieces } = this.view;
    const placed = Object.fromEntries(SIDES.map((side) => [side, pieces[side].filter(Boolean)]));
    await this.#advance(await ask("arrange", { variant, turn, roll, ...placed, ...changes }));
  }

  async #cycle(name) {
    const tile = this.rules.tiles.find((each) => each.name === name);
    if (tile) await this.#arrange(cycled(this.view, tile));
  }

  async #transfer(variant) {
    const view = await ask("transfer", { position: this.view.position, variant });
    await this.#advance(view);
    if (view.left_out) toast(`These rules have no place for ${view.left_out} of the pieces. Undo brings them back`);
  }

  async #solve() {
    const again = () => go(here);
    if (await solve(this.rules, [button("Close", again)])) again();
  }

  async #play() {
    if (!(await mayStart("casual"))) return;
    const { variant, position, turn } = this.view;
    const hasPerfect = this.rules.has_net || this.rules.solvable;
    const level = settings.level === "perfect" && !hasPerfect ? "expert" : settings.level;
    startPractice({ variant, start: position, level, own: this.own ?? turn });
  }
}

/** The pieces after a tile goes on to its next holder: nobody, light, dark. A side with none waiting is skipped. */
function cycled({ pieces }, tile) {
  const holders = SIDES.flatMap((side) => tile.squares[side].map((square) => ({ side, square })));
  const now = holders.findIndex(({ side, square }) => pieces[side].includes(square));
  const next = holders.slice(now + 1).find(({ side }) => pieces[side].includes(0) || side === holders[now]?.side);
  const saved = (side) => pieces[side].filter((square) => square && !tile.squares[side].includes(square));
  return Object.fromEntries(
    SIDES.map((side) => [side, next?.side === side ? [...saved(side), next.square] : saved(side)]),
  );
}

/** Each roll with its odds and best reply. The chances stay those of the side whose move was `opened`, if any. */
function nextRolls({ turn, winner }, rolls, opened, stepInto) {
  if (winner) return [];
  const side = opened?.side ?? turn;
  const row = (reply) => {
    const parts = [
      html("span", {}, `Roll ${reply.roll} `, html("small", {}, `(${percent(reply.chance)})`)),
      html("b", {}, percent(side === turn ? reply.win_chance : 1 - reply.win_chance, 1)),
      html("span", { class: "reply" }, reply.label, " ", remark(reply)),
    ];
    const step = button(parts, () => stepInto(reply), { title: reply.words });
    return html("li", {}, step);
  };
  const after = opened ? ` after ${opened.name}` : "";
  const legend = html("p", { class: "legend" }, `${TITLES[side]}'s chance${after}, by ${turn}'s roll:`);
  return [legend, html("ul", { class: "ranking next-rolls" }, rolls.map(row))];
}

function ranking({ turn }, choices, open) {
  const row = (choice) => {
    const parts = [html("span", {}, choice.label), html("b", {}, percent(choice.win_chance, 1)), remark(choice)];
    return button(parts, () => open(choice), { title: choice.words });
  };
  const legend = html("p", { class: "legend" }, `${TITLES[turn]}'s chance of winning after each move:`);
  return [legend, orderedList({ class: "ranking" }, choices.map(row))];
}
