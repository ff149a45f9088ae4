// What is drawn over the board: the route, arrows and hit chances.

import { percent, range, svg } from "../dom.js";
import { SIDES } from "../sides.js";

/** A path through `points` with rounded corners. */
function curve(points) {
  const toward = (from, to) => {
    const share = Math.min(0.5, 28 / Math.hypot(to.x - from.x, to.y - from.y));
    return `${from.x + (to.x - from.x) * share} ${from.y + (to.y - from.y) * share}`;
  };
  const bends = points
    .slice(1, -1)
    .map(
      (point, index) => `L${toward(point, points[index])}Q${point.x} ${point.y} ${toward(point, points[index + 2])}`,
    );
  return `M${points[0].x} ${points[0].y}${bends.join("")}L${points.at(-1).x} ${points.at(-1).y}`;
}

const heading = (from, to) => (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;

export function arrow(points, kind) {
  const [before, end] = points.slice(-2);
  const d = curve(points);
  const head = {
    d: "M16 0L-13 -16L-13 16Z",
    transform: `translate(${end.x} ${end.y}) rotate(${heading(before, end)})`,
  };
  return svg(
    "g",
    { class: `arrow ${kind}` },
    svg("path", { class: "edge", d }),
    svg("path", { class: "head", ...head }),
    svg("path", { class: "shaft", d }),
  );
}

export function route(geometry, side) {
  const points = range(geometry.home + 1).map((square) => geometry.square(side, square));
  // A tile that the path crosses twice has its numbers side by side.
  const numbers = geometry.rules.tiles.flatMap(({ cell, squares }) =>
    squares[side].map((square, index, all) => {
      const { x, y } = geometry.point(cell);
      return svg(
        "g",
        { class: "step", transform: `translate(${x + 34 * (index - (all.length - 1) / 2)} ${y})` },
        svg("circle", { r: 15 }),
        svg("text", {}, `${square}`),
      );
    }),
  );
  return [arrow(points, "route"), ...numbers];
}

function badge({ x, y }, text, kind) {
  const width = 16 + 11 * text.length;
  return svg(
    "g",
    { class: `badge ${kind}`, transform: `translate(${x} ${y})` },
    svg("rect", { x: -width / 2, y: -13, width, height: 26, rx: 13 }),
    svg("text", {}, text),
  );
}

/** A badge on each piece that the other side's next move could capture. */
export const risks = (geometry, view) =>
  SIDES.flatMap((side) =>
    Object.entries(view.risks[side]).map(([square, chance]) => {
      const { x, y } = geometry.square(side, square);
      return badge({ x, y: y + 33 }, percent(chance), "risk");
    }),
  );
