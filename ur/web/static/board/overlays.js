// What is drawn over the board: the route, arrows, squares' numbers and hit chances.

import { percent, range, svg } from "../dom.js";
import { SIDES } from "../sides.js";

const EXIT = 0.58; // How far the route runs past its last square, in tiles. It must end within the board's frame.

/** A path through `points` with rounded corners. */
function curve(points) {
  const toward = (from, to) => {
    const share = Math.min(0.5, 28 / Math.hypot(to.x - from.x, to.y - from.y));
    return `${from.x + (to.x - from.x) * share} ${from.y + (to.y - from.y) * share}`;
  };
  const bend = (point, index) =>
    `L${toward(point, points[index])}Q${point.x} ${point.y} ${toward(point, points[index + 2])}`;
  const bends = points.slice(1, -1).map(bend);
  return `M${points[0].x} ${points[0].y}${bends.join("")}L${points.at(-1).x} ${points.at(-1).y}`;
}

const heading = (from, to) => (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;

export function arrow(points, kind) {
  const [before, end] = points.slice(-2);
  const d = curve(points);
  const transform = `translate(${end.x} ${end.y}) rotate(${heading(before, end)})`;
  return svg(
    "g",
    { class: `arrow ${kind}` },
    svg("path", { class: "edge", d }),
    svg("path", { class: "head", d: "M16 0L-13 -16L-13 16Z", transform }),
    svg("path", { class: "shaft", d }),
  );
}

export function route(geometry, side) {
  const points = range(geometry.home + 1).map((square) => geometry.square(side, square));
  const [last, home] = points.slice(-2);
  const rim = { x: last.x + EXIT * (home.x - last.x), y: last.y + EXIT * (home.y - last.y) };
  return arrow([...points.slice(0, -1), rim], "route");
}

export const routeSquares = (geometry, side) => range(geometry.home).map((square) => [side, square]);

/** The numbers of `squares`, each a [side, square], in the corners of their tiles, where no piece hides them. */
export function numbers(geometry, squares) {
  return geometry.rules.tiles.flatMap((tile) => {
    const { x, y } = geometry.point(tile.cell);
    const onTile = squares.filter(([side, square]) => tile.squares[side].includes(square));
    if (!onTile.length) return [];
    // A tile has several where the path crosses itself, or where the sides count it differently.
    const text = [...new Set(onTile.map(([, square]) => square))].join("·");
    return badge({ x: x - 41 + 5.5 * text.length, y: y - 36 }, text, "step");
  });
}

/** The word in each home tray, until a piece would cover it. */
export const homeLabels = (geometry, pieces) =>
  SIDES.filter((side) => !pieces[side].includes(geometry.home)).map((side) => {
    const { x, y, width, height } = geometry.tray(side, geometry.home);
    return svg("text", { class: "tray-label", x: x + width / 2, y: y + height / 2 }, "HOME");
  });

function badge({ x, y }, text, kind) {
  const width = 16 + 11 * text.length;
  return svg(
    "g",
    { class: kind, transform: `translate(${x} ${y})` },
    svg("rect", { x: -width / 2, y: -13, width, height: 26, rx: 13 }),
    svg("text", {}, text),
  );
}

/** A badge on each piece that the other side's next move could capture. */
export const risks = (geometry, view) =>
  SIDES.flatMap((side) =>
    Object.entries(view.risks[side]).map(([square, chance]) => {
      const { x, y } = geometry.square(side, square);
      return badge({ x, y: y + 33 }, percent(chance), "badge");
    }),
  );
