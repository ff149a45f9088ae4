// Stepping through a finished or saved game, with its graph and its mistakes.

import { showRoll } from "../board/dice.js";
import { catalogue, rulesOf } from "../catalogue.js";
import { ask } from "../connection.js";
import { display } from "../display.js";
import { button, html, percent } from "../dom.js";
import { go } from "../navigation.js";
import { graph } from "../panels/graph.js";
import { chip, listMoves, markMove } from "../panels/move-list.js";
import { sentence, showCard, speak } from "../panels/notices.js";
import { showChance, showPlayers } from "../panels/scoreboard.js";
import { downloadRecord } from "../records.js";
import { SIDES } from "../sides.js";
import { solve } from "../solving.js";

const points = (chance) => (100 * chance).toFixed(1);
const signed = (chance) => `${chance < 0 ? "−" : "+"}${points(Math.abs(chance))}`;

const TOTALS = {
  Accuracy: ({ accuracy }) => (accuracy === null ? "–" : percent(accuracy)),
  "Luck, in points": ({ luck }) => signed(luck),
  Inaccuracies: ({ inaccuracies }) => `${inaccuracies}`,
  Mistakes: ({ mistakes }) => `${mistakes}`,
  Blunders: ({ blunders }) => `${blunders}`,
};

const totals = (sides) =>
  html(
    "table",
    {},
    html(
      "tr",
      {},
      html("td"),
      SIDES.map((side) => html("th", { scope: "col" }, chip(side))),
    ),
    Object.entries(TOTALS).map(([label, figure]) =>
      html(
        "tr",
        {},
        html("th", { scope: "row" }, label),
        SIDES.map((side) => html("td", {}, figure(sides[side]))),
      ),
    ),
  );

function comment(ply) {
  const luck = `The roll was worth ${signed(ply.luck)} points.`;
  if (ply.forced) return [`There was no choice. ${luck}`];
  if (ply.best.move === ply.move) return [`The best move. ${luck}`];
  const better = `${points(ply.loss)} points worse than ${ply.best.label}.`;
  if (!ply.verdict) return [`Only ${better} ${luck}`];
  return [
    html("b", { class: ply.verdict }, sentence(ply.verdict).replace(".", ": ")),
    `${better} ${sentence(ply.reason)}`,
  ];
}

function arrowsOf(ply) {
  if (!ply?.dst) return [];
  if (ply.best.move === ply.move) return [{ ...ply, kind: ply.forced ? "played" : "best" }];
  return [
    { ...ply, kind: ply.verdict ? "wrong" : "played" },
    { ...ply.best, kind: "best" },
  ];
}

/** `source` holds a `game` or a `file`, `back` is the mode to return to, and `index` is the ply to show first. */
export async function review(place) {
  const { source, back, near = "light" } = place;
  display.cancelInput();
  showCard({ title: "Reviewing…" });
  const report = await ask("review", source);
  const { plies, sides } = report;
  const rules = await rulesOf(report.variant);
  const chart = graph(report, visit);
  const remarks = html("p", { class: "verdict", id: "verdict" });
  let at = null; // The index of the ply on show. One past the last is the final position.

  async function visit(wanted) {
    const index = Math.max(0, Math.min(wanted, plies.length));
    if (index === at) return;
    at = index;
    const ply = plies[index];
    const view = await ask("view", { position: ply?.position ?? report.end });
    if (index !== at) return;
    const heading = ply
      ? `${index + 1}. ${sides[ply.side].name} rolled ${ply.roll}: ${ply.label}`
      : sentence(report.result);
    display.show(view, { arrows: arrowsOf(ply) });
    display.say(heading);
    showRoll(rules, view.roll);
    showChance(ply?.light_chance ?? report.end_chance);
    chart.mark(index);
    markMove(index);
    remarks.replaceChildren(...(ply ? comment(ply) : [report.story]));
    speak(`${heading} ${remarks.textContent}`);
  }

  const mistakes = plies.flatMap((ply, index) => (ply.verdict ? [index] : []));
  const nextMistake = () => visit(mistakes.find((index) => index > at) ?? mistakes[0]);
  const here = () => ({ ...place, index: at });
  const exact = async () => (await solve(rules, [button("Close", () => go(here()))])) && go(here());

  display.open({ mode: "review", rules, near, aided: true, analysing: true });
  showPlayers(near, sides, ["Review"], rules.title);
  listMoves(plies, visit);
  display.tools([
    button("‹", () => visit(at - 1), {
      "aria-label": "Previous move",
      "aria-keyshortcuts": "ArrowLeft",
      class: "stepper",
    }),
    button("›", () => visit(at + 1), {
      "aria-label": "Next move",
      "aria-keyshortcuts": "ArrowRight",
      class: "stepper",
    }),
    button("Mistake ›", nextMistake, {
      "aria-label": "Next mistake",
      "aria-keyshortcuts": "M",
      disabled: mistakes.length ? null : "",
    }),
  ]);
  display.panel([
    html("h2", {}, "Review"),
    chart.element,
    remarks,
    totals(sides),
    html("p", { class: "quiet" }, `By ${report.method}.`),
    html(
      "div",
      { class: "actions" },
      button("Back", () => go({ mode: back })),
      button("Analyse", () => go({ mode: "analysis", position: plies[at]?.position ?? report.end, review: here() })),
      button("Download", () => downloadRecord(source)),
      report.depth !== null && catalogue.presets.includes(rules) && button("Solve for an exact review", exact),
    ),
  ]);
  await visit(place.index ?? plies.length);
}
