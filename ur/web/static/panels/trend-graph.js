// The graph of a player's accuracy: a dot for each game, and a line through the averages of runs of games.

import { html, percent, svg } from "../dom.js";
import { accuracyInWords } from "./figures.js";

const [WIDTH, HEIGHT, LEFT, MARGIN] = [320, 130, 40, 9];

export function trendGraph({ by_game, trend }) {
  const games = by_game.filter(({ accuracy }) => accuracy !== null);
  if (!games.length) return null;
  const floor = Math.min(0.8, Math.floor(5 * Math.min(...games.map(({ accuracy }) => accuracy))) / 5);
  const x = (index, count) => LEFT + ((WIDTH - LEFT) * (index + 0.5)) / count;
  const y = (accuracy) => MARGIN + ((HEIGHT - 2 * MARGIN) * (1 - accuracy)) / (1 - floor);
  const r = games.length > 100 ? 1 : 3;
  const dot = ({ accuracy }, index) =>
    svg("circle", { cx: x(index, games.length), cy: y(accuracy), r }, svg("title", {}, accuracyInWords(accuracy)));
  const plot = svg(
    "svg",
    {
      class: "graph trend",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": `Accuracy, from first games to last: ${trend.map(accuracyInWords).join(", ")}`,
    },
    [floor, (floor + 1) / 2, 1].map((level) => [
      svg("line", { class: "even", x1: LEFT, x2: WIDTH, y1: y(level), y2: y(level) }),
      svg("text", { x: LEFT - 5, y: y(level) }, percent(level)),
    ]),
    games.map(dot),
    svg("polyline", { points: trend.map((step, index) => `${x(index, trend.length)} ${y(step)}`).join(" ") }),
  );
  const caption = "Accuracy in each game, oldest first. It is 100% for the best move every time.";
  return html("figure", {}, plot, html("figcaption", { class: "quiet" }, caption));
}
