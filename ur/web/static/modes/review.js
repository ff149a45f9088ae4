// Stepping through a kept game, with its graph and its mistakes.

import { wait } from "../activity.js";
import { loadJudgements, saveJudgement } from "../archive.js";
import { showRoll } from "../board/dice.js";
import { rulesOf } from "../catalogue.js";
import { nameIn, resultOf, sideIn } from "../coach/own-games.js";
import { ask, study } from "../connection.js";
import { display } from "../display.js";
import { $, actionRow, button, html, percent, primary, quiet } from "../dom.js";
import { downloadRecord, keptGame, withoutProof } from "../keeping.js";
import { go, here, stay } from "../navigation.js";
import { signed, worse } from "../panels/figures.js";
import { graph } from "../panels/graph.js";
import { copy, linkField, linkTo } from "../panels/links.js";
import { listMoves, markMove } from "../panels/move-list.js";
import { sentence, speak } from "../panels/notices.js";
import { showChance, showPlayers } from "../panels/scoreboard.js";
import { totals } from "../panels/totals.js";
import { change, settings } from "../settings.js";
import { other, SIDES } from "../sides.js";
import { solve } from "../solving.js";

/** A kept `game` with its `report`, its `rules`, and the plies to `retry`: the player's `own` mistakes, or else all. */
export async function reviewed(id) {
  display.showOnly({ title: "Reviewing…" });
  const game = await wait(keptGame(id));
  const own = sideIn(game) ?? null;
  const report = await study("review", { ...game.source, you: own });
  for (const side of SIDES) report.sides[side].name = nameIn(game, side);
  const [judgement] = await wait(loadJudgements([id]));
  if (judgement && judgement.method !== report.method) saveJudgement(id, undefined); // The rules have since been solved.
  const retry = report.plies.filter(({ verdict, side }) => verdict && side === (own ?? side));
  return { game, own, report, retry, rules: await rulesOf(report.variant) };
}

function comment(ply, name) {
  const luck = `The roll was worth ${signed(ply.luck)} points to ${name === "You" ? "you" : name}.`;
  if (ply.forced) return [`There was no choice. ${luck}`];
  if (ply.best.move === ply.move) return [`The best move. ${luck}`];
  if (!ply.verdict) return [`A good move: ${worse(ply.loss)} than ${ply.best.name}. ${luck}`];
  const fall = `This move cuts ${name === "You" ? "your" : `${name}'s`} chance from ${percent(ply.after_roll, 1)} to ${percent(ply.win_chance, 1)}.`;
  const verdict = html("b", { class: ply.verdict }, sentence(ply.verdict).replace(".", ": "));
  return [verdict, `${worse(ply.loss)} than the best. ${fall} ${sentence(ply.reason)}`];
}

function outcome(game, { resigned, winner, sides }) {
  return resigned ? `${sides[other(winner)].name} gave up` : resultOf(game);
}

/** A button that gives way to the game's link, and copies it. */
function shareButton({ source }) {
  return button("Share", async ({ target }) => {
    const { packed } = await ask("pack", withoutProof(source));
    const link = linkField("game-link", "The link to this game", linkTo({ mode: "shared", packed }));
    $("game-link")?.remove();
    target.parentElement.after(link);
    copy(link, target);
  });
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
  const { game, own, report, rules, retry } = await reviewed(id);
  const { plies, sides } = report;
  const chart = graph(report, own ?? "light", visit);
  const remarks = html("p", { id: "verdict" });
  let at = null; // The index of the ply on show. One past the last is the final position.

  async function visit(wanted) {
    const index = Math.max(0, Math.min(wanted, plies.length));
    if (index === at) return;
    at = index;
    const ply = plies[index];
    stay({ ply: index + 1 });
    const view = await ask("view", { position: ply?.position ?? report.end });
    if (index !== at) return;
    const name = ply && sides[ply.side].name;
    const heading = ply ? `${ply.ply}. ${name} rolled ${ply.roll}: ${ply.label}` : outcome(game, report);
    remarks.replaceChildren(...(ply ? comment(ply, name) : [report.story]));
    display.show(view, { arrows: arrowsOf(ply) });
    display.say(heading);
    showRoll(view.roll);
    if (ply) showChance(ply.side === "light" ? ply.after_roll : 1 - ply.after_roll, view);
    else showChance(report.end_chance, { ...view, roll: null });
    chart.mark(index);
    markMove(index);
    speak(`${heading} ${remarks.textContent}`);
  }

  const mistakes = () =>
    (settings.ownMistakes ? retry : plies).filter(({ verdict }) => verdict).map(({ ply }) => ply - 1);
  const nextMistake = () => visit(mistakes().find((index) => index > at) ?? mistakes()[0]);
  const lastMistake = () => visit(mistakes().findLast((index) => index < at) ?? mistakes().at(-1));
  const analyse = () => go({ mode: "analysis", position: plies[at]?.position ?? report.end, own, review: here });
  const exact = async () => (await solve(rules, [button("Close", () => go(here))])) && go(here);

  display.open({ mode: "review", rules, own, aided: true, analyse });
  showPlayers(own ?? "light", sides, ["Review"], rules.title);
  listMoves(plies, (index) => {
    visit(index);
    display.scrollIntoView();
  });
  chart.element.addEventListener("click", () => display.scrollIntoView());
  const tool = (text, label, key, click) =>
    button(text, click, { "aria-label": label, title: label, "aria-keyshortcuts": key });
  const word = () => [html("span", { class: "wide" }, "Mistake"), html("span", { class: "narrow mistake" }, "●")];
  const jumps = [
    tool(["‹ ", word()], "Previous mistake", "P", lastMistake),
    tool([word(), " ›"], "Next mistake", "M", nextMistake),
  ];
  display.tools([
    tool("«", "First move", "Home", () => visit(0)),
    tool("‹", "Previous move", "ArrowLeft", () => visit(at - 1)),
    tool("›", "Next move", "ArrowRight", () => visit(at + 1)),
    tool("»", "Last move", "End", () => visit(plies.length)),
    ...jumps,
  ]);

  function keepToOwn(ownMistakes) {
    if (ownMistakes !== settings.ownMistakes) change({ ownMistakes });
    for (const jump of jumps) jump.disabled = mistakes().length === 0;
  }
  const ownOnly = html("input", { type: "checkbox", role: "switch", change: () => keepToOwn(ownOnly.checked) });
  ownOnly.checked = settings.ownMistakes;
  keepToOwn(settings.ownMistakes);

  const makeExact = button("Make it exact", exact, { class: "link" });
  const panel = [
    html("h2", {}, "Review"),
    chart.element,
    totals(sides),
    quiet(`${report.method} `, !report.exact && rules.solvable && makeExact),
    own && html("label", {}, "Stop only at my mistakes", ownOnly),
    actionRow(
      retry.length > 0 && primary("Try again", () => go({ mode: "retry", id, back })),
      button("Analyse", analyse),
      shareButton(game),
      button("Download", () => downloadRecord(id)),
      button("Back", () => go({ mode: back })),
    ),
  ];
  display.panel(panel, retry.length ? "Graph, totals and Try again" : "Graph and totals");
  display.notes([remarks]);
  await visit(first ? first - 1 : (mistakes()[0] ?? plies.length));
}
