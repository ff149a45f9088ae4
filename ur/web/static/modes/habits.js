// A player's habits in the kept games: what costs most, and whether they are improving.

import { catalogue } from "../catalogue.js";
import { habitsIn, keptGames } from "../coach/own-games.js";
import { display } from "../display.js";
import { $, button, html, percent } from "../dom.js";
import { go, last } from "../navigation.js";
import { figure, points, signed } from "../panels/figures.js";
import { speak } from "../panels/notices.js";
import { trendGraph } from "../panels/trend-graph.js";
import { nextPuzzle } from "./puzzles.js";

const DIRECTIONS = {
  improving: "Yes: the later games are more accurate.",
  slipping: "No: the later games are less accurate.",
  "no clear change": "No clear change yet. It takes many games to tell one from chance.",
};

const counted = (count, word) => `${count} ${word}${count === 1 ? "" : "s"}`;

const quiet = (text) => html("p", { class: "quiet" }, text);

const panel = (title, ...parts) => html("section", { class: "panel" }, html("h2", {}, title), parts);

/** A file or a game for two does not say which side was this player's, so its names are offered. */
function playerMenu(player) {
  const names = keptGames().flatMap(({ side, names }) => (side ? [] : Object.values(names).filter(Boolean)));
  const options = ["", ...new Set(names)].map((name) => html("option", { value: name }, name || "You"));
  const menu = html("select", { change: () => go({ mode: "habits", player: menu.value }) }, options);
  menu.value = player;
  return names.length > 0 && html("label", {}, "Player ", menu);
}

function costs({ themes, games, variant }) {
  const rows = themes.filter(({ loss }) => Number(points(loss / games)));
  if (!rows.length) return [html("p", {}, "No move cost anything worth a mention.")];
  const row = ({ theme, mistakes, loss, advice }, index) => {
    const { title } = catalogue.themes.find(({ name }) => name === theme);
    const bar = html("i");
    bar.style.width = percent(loss / rows[0].loss, 1);
    const parts = [
      html("span", {}, html("b", {}, title), " ", html("small", {}, counted(mistakes, "mistake"))),
      html("span", {}, points(loss / games)),
      html("span", { class: "go" }, "Puzzles ›"),
      bar,
      index === 0 && html("small", { class: "advice" }, advice),
    ];
    return html(
      "li",
      {},
      button(parts, () => nextPuzzle({ mine: false, theme, variant }), { title: advice }),
    );
  };
  return [quiet("Points lost in an average game. A point is 1% of a win."), html("ol", { id: "costs" }, rows.map(row))];
}

function overall({ games, wins, accuracy, total_loss, opponent_loss, luck, method }) {
  const shares = {
    "From the moves made": -total_loss,
    "From the opponent's moves": opponent_loss,
    "From the dice": luck,
  };
  return [
    html(
      "p",
      { class: "figures" },
      figure("won", wins, ` won of ${games}`),
      accuracy !== null && figure("accuracy", percent(accuracy), " accuracy"),
    ),
    Object.entries(shares).map(([label, total]) =>
      html("p", { class: "field-row" }, label, html("span", {}, signed(total / games))),
    ),
    quiet(`Points in an average game. ${method}`),
  ];
}

/** `player` is a name in the kept games. The empty one is this browser's own player. */
export async function showHabits({ player = "" }) {
  const games = keptGames(player).filter(({ side }) => side);
  const menu = playerMenu(player);
  const title = html("h2", { tabindex: -1 }, player ? `${player}'s habits` : "Your habits");
  const mine =
    !player &&
    games.length > 0 &&
    button("Practise your mistakes", () => nextPuzzle({ mine: true, theme: "" }), { class: "primary" });
  const head = html(
    "div",
    { class: "head" },
    title,
    html(
      "div",
      { class: "actions" },
      menu,
      mine,
      button("Back", () => go({ mode: last.mode })),
    ),
  );
  const show = (...parts) => $("habits").replaceChildren(head, ...parts);

  display.blank();
  document.body.dataset.mode = "habits";
  display.scrollIntoView();
  const none = `Finish a game against the computer or a friend online${menu ? ", or choose a player from your files" : ""}, and this shows what costs you most.`;
  show(html("p", { role: "status" }, games.length ? `Going through ${counted(games.length, "game")}…` : none));
  title.focus();
  if (!games.length) return;

  const report = await habitsIn(games);
  head.nextSibling.replaceWith(
    panel("What costs most", costs(report)),
    html(
      "div",
      {},
      panel("Improving?", html("p", { id: "trend" }, DIRECTIONS[report.direction]), trendGraph(report)),
      panel("Luck and skill", overall(report)),
    ),
  );
  speak(DIRECTIONS[report.direction]);
}
