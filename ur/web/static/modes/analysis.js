// Setting up any position, and ranking its moves.

import { board } from "../board/board.js";
import { showRoll } from "../board/dice.js";
import { catalogue, rulesOf } from "../catalogue.js";
import { ask } from "../connection.js";
import { display } from "../display.js";
import { $, button, html, percent, range } from "../dom.js";
import { go } from "../navigation.js";
import { hideToast, speak } from "../panels/notices.js";
import { showChance, showPlayers } from "../panels/scoreboard.js";
import { chooseFile } from "../records.js";
import { change, settings } from "../settings.js";
import { SIDES, TITLES } from "../sides.js";
import { solve } from "../solving.js";
import { load, save } from "../storage.js";
import { mayStart } from "../unfinished.js";
import { startCasual } from "./casual.js";

const ENTRY = "analysis";

/** `review` is the place in a review from which the position came, if any. */
export async function analyse({ position = load(ENTRY) ?? `${settings.variant} 0/0 light`, review }) {
  const view = await ask("view", { position });
  const rules = await rulesOf(view.variant);
  display.open({ mode: "analysis", rules, aided: true, analysing: true });
  new PositionEditor(rules, review).show(view);
}

class PositionEditor {
  #earlier = [];
  #edits = Promise.resolve();

  constructor(rules, review) {
    this.rules = rules;
    this.review = review;
    this.home = rules.cells.light.length - 1;
    this.back = button("Back", () => this.show(this.#earlier.pop()), { "aria-keyshortcuts": "U" });
    this.playOn = button("Play from here", () => this.#playOn());
    display.tools([this.back, button("Clear", () => this.#arrange(() => ({ light: [], dark: [] }))), this.playOn]);
    board.edit((tile) => this.#arrange((view) => this.#cycled(view, tile)));
  }

  async show(view) {
    this.view = view;
    save(ENTRY, view.position);
    hideToast();
    const players = { light: { name: TITLES.light }, dark: { name: TITLES.dark } };
    showPlayers("light", players, ["Analysis"], this.rules.title);
    display.show(view);
    display.say(view.winner ? `${TITLES[view.winner]} has won` : "Pick a tile to change its piece");
    showRoll(this.rules, view.roll);
    this.back.disabled = this.#earlier.length === 0;
    this.playOn.disabled = view.winner !== null;

    const results = html("div", { id: "results" }, html("p", { class: "quiet" }, "Thinking…"));
    const focused = document.activeElement?.id;
    const leave = this.review ? [button("‹ Return to the review", () => go(this.review))] : [];
    display.panel([...leave, html("h2", {}, "Position"), ...this.#controls(view), results, this.#actions()]);
    if (focused) $(focused)?.focus({ preventScroll: true });

    const verdict = await ask("analyse", { position: view.position, depth: Number(settings.depth) });
    if (!results.isConnected) return;
    showChance(verdict.light);
    board.showArrows(
      verdict.choices
        .slice(0, 1)
        .filter(({ dst }) => dst)
        .map((best) => ({ ...best, kind: "best" })),
    );
    results.replaceChildren(...this.#results(view, verdict));
    $("exact").hidden = verdict.exact || !catalogue.presets.includes(this.rules);
    $("depth").parentElement.hidden = verdict.exact;
    const best = verdict.choices.length ? ` Best: ${verdict.choices[0].words}.` : "";
    speak(`${view.words} Light wins ${percent(verdict.light)}.${best}`);
  }

  #reopen(position) {
    go({ mode: "analysis", position, review: this.review });
  }

  /** Goes on to the view that `next` gets from the server. Quick changes take their turns, so that none is lost. */
  #advance(next) {
    const edit = this.#edits.then(async () => {
      const view = await next(this.view);
      if (view.variant !== this.rules.name) return this.#reopen(view.position);
      this.#earlier.push(this.view);
      this.show(view);
    });
    this.#edits = edit.catch(reportError);
  }

  #arrange(changes) {
    this.#advance((view) => {
      const placed = Object.fromEntries(SIDES.map((side) => [side, view.pieces[side].filter(Boolean)]));
      return ask("arrange", { variant: view.variant, turn: view.turn, roll: view.roll, ...placed, ...changes(view) });
    });
  }

  /** The pieces after a tile goes on to its next holder: nobody, light, dark. A side with none waiting is skipped. */
  #cycled({ pieces }, tile) {
    const holders = SIDES.flatMap((side) => tile.squares[side].map((square) => ({ side, square })));
    const now = holders.findIndex(({ side, square }) => pieces[side].includes(square));
    const next = holders.slice(now + 1).find(({ side }) => pieces[side].includes(0) || side === holders[now]?.side);
    const saved = (side) => pieces[side].filter((square) => square && !tile.squares[side].includes(square));
    return Object.fromEntries(
      SIDES.map((side) => [side, next?.side === side ? [...saved(side), next.square] : saved(side)]),
    );
  }

  #controls(view) {
    const { rules, home } = this;
    const variants = [...new Set([...catalogue.presets, rules])].map(({ name, title }) => [name, title]);
    const depths = range(catalogue.limits.depth).map((index) => [`${index + 1}`, `${index + 1}`]);
    const rolls = [[null, "–"], ...[...rules.rolls].sort().map((roll) => [roll, `${roll}`])];
    const homes = SIDES.map((side) => {
      const others = view.pieces[side].filter((square) => square && square !== home);
      const counts = range(rules.pieces - others.length + 1).map((count) => [`${count}`, `${count}`]);
      const count = view.pieces[side].filter((square) => square === home).length;
      return menu(`${side}-home`, `${TITLES[side]} pieces home`, counts, `${count}`, (chosen) =>
        this.#arrange(() => ({ [side]: [...others, ...range(Number(chosen)).map(() => home)], roll: null })),
      );
    });
    const typed = ({ target }) => this.#advance(() => ask("view", { position: target.value }));
    return [
      menu("rules", "Rules", variants, rules.name, (name) => this.#reopen(`${name} 0/0 light`)),
      segments("turn", "To move", Object.entries(TITLES), view.turn, (turn) => this.#arrange(() => ({ turn }))),
      segments("rolled", "Roll", rolls, view.roll, (roll) => this.#arrange(() => ({ roll }))),
      ...homes,
      html(
        "label",
        {},
        "Notation",
        html("input", {
          id: "notation",
          value: view.position,
          spellcheck: false,
          autocapitalize: "off",
          change: typed,
        }),
      ),
      menu("depth", "Moves ahead", depths, settings.depth, (depth) => {
        change({ depth });
        this.show(this.view);
      }),
    ];
  }

  #results(view, { light, choices, judge }) {
    const play = (move) => this.#advance(async () => (await ask("move", { position: view.position, move })).view);
    const row = ({ move, words, win_chance: chance }) =>
      html(
        "li",
        {},
        button([words, html("span", { class: "remark" }, percent(chance, 1))], () => play(move), { class: "row" }),
      );
    const advice = view.winner || view.roll !== null ? "" : " Choose a roll to rank its moves.";
    return [
      html("p", {}, `Light wins ${percent(light, 1)}.${advice}`),
      html("ol", { class: "ranking" }, choices.map(row)),
      html("p", { class: "quiet" }, judge),
    ];
  }

  #actions() {
    const again = () => this.#reopen();
    const exact = async () => (await solve(this.rules, [button("Close", again)])) && again();
    return html(
      "div",
      { class: "actions" },
      button("Solve for exact values", exact, { id: "exact", hidden: "" }),
      button("Open a saved game", () => chooseFile(this.rules.name)),
    );
  }

  async #playOn() {
    if (!(await mayStart("casual"))) return;
    const { variant, turn, pieces } = this.view;
    const { position } = await ask("arrange", { variant, turn, ...pieces });
    const solvable = catalogue.presets.includes(this.rules);
    startCasual({
      variant,
      start: position,
      level: settings.level === "perfect" && !solvable ? "expert" : settings.level,
    });
  }
}

/** `choices` holds [value, label] pairs. */
function menu(id, label, choices, chosen, choose) {
  const options = choices.map(([value, text]) =>
    html("option", { value, selected: value === chosen ? "" : null }, text),
  );
  return html("label", {}, label, html("select", { id, change: ({ target }) => choose(target.value) }, options));
}

function segments(id, label, choices, chosen, choose) {
  const buttons = choices.map(([value, text]) =>
    button(text, () => choose(value), { id: `${id}-${value}`, "aria-pressed": value === chosen }),
  );
  return html(
    "div",
    { class: "field-row", role: "group", "aria-label": label },
    label,
    html("div", { class: "segments" }, buttons),
  );
}
