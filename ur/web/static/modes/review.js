// Stepping through a recent game, with its graph and its mistakes.

import { showRoll } from "../board/dice.js";
import { rulesOf } from "../catalogue.js";
import { ask, Refusal, study } from "../connection.js";
import { display } from "../display.js";
import { button, html, percent } from "../dom.js";
import { go, here, stay } from "../navigation.js";
import { signed, worse } from "../panels/figures.js";
import { graph } from "../panels/graph.js";
import { listMoves, markMove } from "../panels/move-list.js";
import { sentence, showCard, speak } from "../panels/notices.js";
import { showChance, showPlayers } from "../panels/scoreboard.js";
import { totals } from "../panels/totals.js";
import { downloadRecord, recentGame } from "../recent.js";
import { solve } from "../solving.js";

/** A recent game with its `report`, its `rules`, and the plies to `retry`: the player's own mistakes, or else all. */
export async function reviewed(id) {
  const recent = recentGame(id);
  if (!recent) throw new Refusal("this browser does not hold that game. To share a game, send its download");
  display.blank();
  showCard({ title: "Reviewing…" });
  const report = await study("review", recent.source);
  const retry = report.plies.filter(({ verdict, side }) => verdict && side === (recent.own ?? side));
  return { ...recent, report, retry, rules: await rulesOf(report.variant) };
}

function comment(ply, name) {
  const luck = `The roll was worth ${signed(ply.luck)} points to ${name}.`;
  if (ply.forced) return [`There was no choice. ${luck}`];
  if (ply.best.move === ply.move) return [`The best move. ${luck}`];
  const loss = `${worse(ply.loss)} than ${ply.best.label}.`;
  if (!ply.verdict) return [`A good move: ${loss} ${luck}`];
  const fall = `It cuts the chance for ${name} from ${percent(ply.after_roll, 1)} to ${percent(ply.win_chance, 1)}.`;
  const verdict = html("b", { class: ply.verdict }, sentence(ply.verdict).replace(".", ": "));
  return [verdict, `${loss} ${sentence(ply.reason)} ${fall}`];
}

function arrowsOf(ply) {
  if (!ply?.dst) return [];
  if (ply.best.move === ply.move) return [{ ...ply, kind: ply.forced ? "played" : "best" }];
  return [
    { ...ply, kind: ply.verdict ? "wrong paired" : "played paired" },
    { ...ply.best, kind: "best" },
  ];
}

/** `ply` is the number of the ply to show first, and `back` is the mode to return to. */
export async function review({ id, ply: first, back = "casual" }) {
  const { source, own, report, rules, retry } = await reviewed(id);
  const { plies, sides } = report;
  const chart = graph(report, visit);
  let at = null; // The index of the ply on show. One past the last is the final position.

  async function visit(wanted) {
    const index = Math.max(0, Math.min(wanted, plies.length));
    if (index === at) return;
    at = index;
    const ply = plies[index];
    stay({ ply: ply?.ply });
    const view = await ask("view", { position: ply?.position ?? report.end });
    if (index !== at) return;
    const name = ply && sides[ply.side].name;
    const heading = ply ? `${ply.ply}. ${name} rolled ${ply.roll}: ${ply.label}` : sentence(report.result);
    const remarks = html("p", { id: "verdict" }, ply ? comment(ply, name) : report.story);
    display.show(view, { arrows: arrowsOf(ply) });
    display.say(heading);
    display.notes([remarks]);
    showRoll(view.roll);
    if (ply) showChance(ply.side === "light" ? ply.after_roll : 1 - ply.after_roll, view);
    else showChance(report.end_chance, { ...view, roll: null });
    chart.mark(index);
    markMove(index);
    speak(`${heading} ${remarks.textContent}`);
  }

  const mistakes = plies.flatMap((ply, index) => (ply.verdict ? [index] : []));
  const nextMistake = () => visit(mistakes.find((index) => index > at) ?? mistakes[0]);
  const analyse = () => go({ mode: "analysis", position: plies[at]?.position ?? report.end, own, review: here });
  const exact = async () => (await solve(rules, [button("Close", () => go(here))])) && go(here);

  display.open({ mode: "review", rules, own, aided: true, analyse });
  showPlayers(own ?? "light", sides, ["Review"], rules.title);
  listMoves(plies, (index) => {
    visit(index);
    display.scrollIntoView();
  });
  chart.element.addEventListener("click", () => display.scrollIntoView());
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
  const panel = [
    html("h2", {}, "Review"),
    chart.element,
    totals(sides),
    html("p", { class: "quiet" }, report.method),
    html(
      "div",
      { class: "actions" },
      retry.length > 0 && button("Try again", () => go({ mode: "retry", id, back }), { class: "primary" }),
      button("Analyse", analyse),
      button("Download", () => downloadRecord(source)),
      button("Back", () => go({ mode: back })),
      !report.exact && rules.solvable && button("Solve for an exact review", exact),
    ),
  ];
  display.panel(panel, retry.length ? "Graph, totals and Try again" : "Graph and totals");
  await visit(first ? first - 1 : plies.length);
}
