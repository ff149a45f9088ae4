// The part of the board that never moves: its box, the mosaic border, the tiles and the trays.

import { range, svg } from "../dom.js";
import { SIDES } from "../sides.js";
import { THICKNESS, TILE, tileAt } from "./geometry.js";
import { BITUMEN, design, LAPIS, RED, SHELL } from "./tile-designs.js";

const RIM = 63; // From a tile's centre to the outside of the board.
const SHELLS = ["#e6d6b1", "#dfcda5", "#e8dab9", "#dbc79e", "#e3d2ad"];
const DIRECTIONS = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
];

const square = (centre, half, fill, more = {}) => svg("rect", { ...tileAt(centre, half), rx: null, fill, ...more });

/** The border along the top of a tile: lozenges of shell and limestone in lapis. */
const band = () => [
  svg("rect", { x: -50, y: -61.5, width: 100, height: 12, fill: LAPIS }),
  range(5).map((index) =>
    svg("path", { d: `M${20 * index - 49} -55.5l9 -5.2l9 5.2l-9 5.2z`, fill: index % 2 ? RED : SHELL }),
  ),
];

const stud = (point, half) => [
  square(point, half, RED, { stroke: BITUMEN, "stroke-width": 1.2 }),
  svg("circle", { cx: point.x, cy: point.y, r: half * 0.42, fill: SHELL }),
];

function border(points) {
  const taken = new Set(points.map(({ x, y }) => `${x} ${y}`));
  const has = ({ x, y }, dx, dy) => taken.has(`${x + dx * TILE} ${y + dy * TILE}`);
  const [bands, studs] = [[], []];
  for (const point of points) {
    DIRECTIONS.forEach(([dx, dy], turn) => {
      const [ex, ey] = DIRECTIONS[(turn + 1) % 4];
      const transform = `translate(${point.x} ${point.y}) rotate(${90 * turn})`;
      const [ahead, beside, diagonal] = [has(point, dx, dy), has(point, ex, ey), has(point, dx + ex, dy + ey)];
      if (!ahead) bands.push(svg("g", { transform }, band()));
      if (ahead !== beside) return;
      if (!diagonal) studs.push(svg("g", { transform }, stud({ x: 55.5, y: -55.5 }, 6.4)));
      else if (turn === 0) studs.push(svg("g", { transform }, stud({ x: 50, y: -50 }, 5)));
    });
  }
  return [bands, studs];
}

/** A tile's face, a little askew and of its own shade, as if cut by hand. */
function tileFace(tile, { x, y }) {
  const variation = (7 * tile.cell[0] + 3 * tile.cell[1]) % 5;
  const centre = { x: 0, y: 0 };
  return svg(
    "g",
    { transform: `translate(${x} ${y}) rotate(${(variation - 2) * 0.22})` },
    square(centre, 44.5, SHELLS[variation], { rx: 2, stroke: BITUMEN, "stroke-width": 1.6 }),
    design(tile),
    square(centre, 44, "url(#patina)", { rx: 2 }),
  );
}

const tray = (geometry, side, square) => svg("rect", { ...geometry.tray(side, square), class: "tray" });

export function background(geometry) {
  const { tiles } = geometry.rules;
  const points = tiles.map(({ cell }) => geometry.point(cell));
  const slab = (drop, fill) => points.map(({ x, y }) => square({ x, y: y + drop }, RIM, fill, { rx: 3 }));
  return [
    svg("g", { filter: "url(#soft)", opacity: 0.6 }, slab(THICKNESS + 9, "#000")),
    ...SIDES.flatMap((side) => [0, geometry.home].map((square) => tray(geometry, side, square))),
    svg(
      "g",
      {},
      slab(THICKNESS, "#2b1a10"),
      slab(THICKNESS - 4, "#8a7550"),
      slab(THICKNESS - 6, "#3d2616"),
      slab(0, BITUMEN),
      points.map((point) => square(point, 50.3, "#1b3575")),
      tiles.map((tile, index) => tileFace(tile, points[index])),
      border(points),
    ),
    svg("g", { filter: "url(#grain)" }, slab(0, BITUMEN)), // Over the mosaic and not on it, which a filter may blur.
  ];
}
