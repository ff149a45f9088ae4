// A player's habits in the kept games: what costs most, and whether they are improving.

import { catalogue } from "../catalogue.js";
import { judgedGames, keptGames } from "../coach/own-games.js";
import { study } from "../connection.js";
import { actionRow, button, html, orderedList, percent, primary, quiet } from "../dom.js";
import { go } from "../navigation.js";
import { accuracyInWords, counted, figure, points, signed } from "../panels/figures.js";
import { sentence, speak } from "../panels/notices.js";
import { openScreen } from "../panels/screen.js";
import { trendGraph } from "../panels/trend-graph.js";
import { nextPuzzle } from "./puzzles.js";

const MAX_GAMES = 5000; // So that their figures fit in one message.

const DIRECTIONS = {
  improving: "Yes: the later games are more accurate.",
  slipping: "No: the later games are less accurate.",
  "no clear change": "No clear change yet. It takes many games to tell one from chance.",
};

const panel = (title, ...parts) => html("section", { class: "panel" }, html("h2", {}, title), parts);

/** A file or a game for two does not say which side was this player's, so its names are offered. */
function playerMenu(player, games) {
  const names = games.flatMap((game) => (game.own ? [] : Object.values(game.names).filter(Boolean)));
  const options = ["", ...new Set(names)].map((name) => html("option", { value: name }, name || "You"));
  const menu = html("select", { change: () => go({ mode: "habits", player: menu.value }) }, options);
  menu.value = player;
  return names.length > 0 && html("label", {}, "Player ", menu);
}

/** Each theme's totals, costliest first, with the rules under which it cost most. */
function themesIn(games) {
  const totals = catalogue.themes.map((theme) => {
    const [byRules, total] = [{}, { ...theme, mistakes: 0, loss: 0 }];
    for (const { variant, side, judgement } of games) {
      const { mistakes = 0, loss = 0 } = judgement.sides[side].themes[theme.name] ?? {};
      total.mistakes += mistakes;
      total.loss += loss;
      byRules[variant] = (byRules[variant] ?? 0) + loss;
    }
    return { ...total, variant: Object.keys(byRules).sort((a, b) => byRules[b] - byRules[a])[0] };
  });
  return totals.sort((a, b) => b.loss - a.loss);
}

function costs(themes, games) {
  const rows = themes.filter(({ loss }) => Number(points(loss / games)));
  if (!rows.length) return [html("p", {}, "No move cost anything worth a mention.")];
  const row = ({ name: theme, title, mistakes, loss, advice, variant }, index) => {
    const bar = html("i");
    bar.style.width = percent(loss / rows[0].loss, 1);
    const parts = [
      html("span", {}, html("b", {}, title), " ", html("small", {}, counted(mistakes, "mistake"))),
      html("span", {}, points(loss / games)),
      html("span", { class: "go" }, "Puzzles ›"),
      bar,
      index === 0 && html("small", { class: "advice" }, advice),
    ];
    return button(parts, () => nextPuzzle({ mine: false, theme, variant }, { orFinkel: true }), { title: advice });
  };
  const key = quiet("Points lost in an average game. A point is 1% of a win.");
  return [key, orderedList({ id: "costs" }, rows.map(row))];
}

/** Where the figures come from. If that differs between the games, it says for how many each holds. */
function methodsOf(games) {
  const methods = games.map(({ judgement }) => judgement.method);
  const distinct = [...new Set(methods)];
  const share = (method) => `${counted(methods.filter((each) => each === method).length, "game")}: ${method}`;
  return distinct.length > 1 ? distinct.map(share).join(" ") : distinct[0];
}

function overall({ games, wins, accuracy, total_loss, opponent_loss, luck }, method) {
  const shares = {
    "From the moves made": -total_loss,
    "From the opponent's moves": opponent_loss,
    "From the dice": luck,
  };
  const accurate = accuracy !== null && figure("accuracy", accuracyInWords(accuracy), " accuracy");
  return [
    html("p", { class: "figures" }, figure("won", wins, ` won of ${games}`), accurate),
    Object.entries(shares).map(([label, total]) =>
      html("p", { class: "field-row" }, label, html("span", {}, signed(total / games))),
    ),
    quiet(`Points in an average game. ${method}`),
  ];
}

/** `player` is a name in the kept games. The empty one is this browser's own player. */
export async function showHabits({ player = "" }) {
  const actions = actionRow(button("‹ Games", () => go({ mode: "games" })));
  const show = openScreen("habits", player ? `${player}'s habits` : "Your habits", actions);
  const kept = await keptGames(player);
  const own = kept.filter(({ side }) => side);
  const games = own.filter(({ winner, practice, length }) => winner && !practice && length !== 0).slice(0, MAX_GAMES);
  const menu = playerMenu(player, kept);
  const mine = primary("Practise your mistakes", () => nextPuzzle({ mine: true, theme: "" }));
  actions.prepend(...[menu, !player && own.length > 0 && mine].filter(Boolean));

  const bar = html("progress", { max: 1, value: 0, "aria-label": "Going through the games" });
  show(html("p", { role: "status" }, `Going through ${counted(games.length, "game")}…`, bar));
  const { judged, failed } = await judgedGames(games, (done) => (bar.value = done));
  const leftOut = [
    own.length > games.length && `Left out: ${counted(own.length - games.length, "game")}, unfinished or for practice.`,
    failed.length > 0 && `Not judged: ${counted(failed.length, "game")}. ${sentence(failed[0].judgement.problem)}`,
  ].filter(Boolean);
  const note = leftOut.length > 0 && html("p", { id: "left-out", class: "quiet" }, leftOut.join(" "));
  if (!judged.length) {
    const files = menu ? ", or choose a player from your files" : "";
    const how = `Finish a game against the computer or a friend online${files}, and this shows what costs you most.`;
    return show(!failed.length && html("p", { role: "status" }, how), note);
  }

  const report = await study("habits", {
    games: judged.map(({ side, judgement }) => judgement.sides[side].figures).reverse(),
  });
  const trend = panel("Improving?", html("p", { id: "trend" }, DIRECTIONS[report.direction]), trendGraph(report));
  const beside = html("div", {}, trend, panel("Luck and skill", overall(report, methodsOf(judged))));
  show(note, panel("What costs most", costs(themesIn(judged), judged.length)), beside);
  speak(DIRECTIONS[report.direction]);
}
