// The designs on the tiles, after the board from the Royal Cemetery at Ur. Each is 88 units wide.

import { range, svg } from "../dom.js";

export const LAPIS = "#23479b";
export const RED = "#b4452f";
export const SHELL = "#ecdcb6";
export const BITUMEN = "#1c140f";
const MALACHITE = "#3a9478";
const INCISED = "#4a3722";

const QUARTERS = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
];

const line = (d, width = 1.2, stroke = INCISED) =>
  svg("path", { d, fill: "none", stroke, "stroke-width": width, "stroke-linejoin": "round" });
const disc = (cx, cy, r, fill) => svg("circle", { cx, cy, r, fill });
const ring = (cx, cy, r, stroke = INCISED) => svg("circle", { cx, cy, r, fill: "none", stroke, "stroke-width": 1.1 });
const frame = (half, width, stroke) => line(`M${-half} ${-half}H${half}V${half}H${-half}Z`, width, stroke);
const at = (x, y, ...children) => svg("g", { transform: `translate(${x} ${y})` }, children);
const turned = (count, draw, start = 0) =>
  range(count).map((index) => svg("g", { transform: `rotate(${start + (index * 360) / count})` }, draw(index)));

function zigzag(half, teeth, height, y) {
  const points = range(2 * teeth + 1).map((index) => `${-half + (index * half) / teeth} ${y + (index % 2) * height}`);
  return `M${points.join("L")}`;
}

const petal = (length, width, fill) =>
  svg("path", {
    d:
      `M0 -6C${width} ${-length * 0.42} ${width} ${-length * 0.72} 0 ${-length}` +
      `C${-width} ${-length * 0.72} ${-width} ${-length * 0.42} 0 -6Z`,
    fill,
    stroke: BITUMEN,
    "stroke-width": 1.1,
  });

const rosette = () => [
  frame(41, 1),
  turned(4, () => [petal(53, 14, LAPIS), line("M0 -14V-43", 0.9, "#8ea8e6")], 45),
  turned(4, () => [petal(40, 12, RED), line("M0 -14V-32", 0.9, "#eab08f")]),
  disc(0, 0, 10.5, BITUMEN),
  disc(0, 0, 9.4, SHELL),
  disc(0, 0, 5.5, LAPIS),
  ring(0, 0, 5.5),
];

const eye = () => [
  line("M-14 0Q0 -13 14 0Q0 13 -14 0Z"),
  disc(0, 0, 3.9, LAPIS),
  line("M-14 -11H14M-14 11H14", 1, RED),
];

const eyes = () => [
  frame(41, 1),
  line("M-3.5 -41V41M3.5 -41V41M-41 -3.5H41M-41 3.5H41", 0.9),
  turned(4, () => at(22.5, 0, line(zigzag(18, 5, 5, -2.5), 0.9, RED))),
  QUARTERS.map(([x, y]) => at(22.3 * x, 22.3 * y, eye())),
];

const roundel = (x, y) => [ring(x, y, 10.5), ring(x, y, 7.6, RED), disc(x, y, 4.6, LAPIS)];

const roundels = () => [
  frame(41, 1),
  roundel(0, 0),
  QUARTERS.map(([x, y]) => roundel(24 * x, 24 * y)),
  turned(4, () => line("M0 -33L5 -25L0 -17L-5 -25Z", 1, RED)),
];

const fives = () => [
  frame(41, 1),
  line("M0 -41V41M-41 0H41", 0.9),
  QUARTERS.map(([x, y]) =>
    at(
      20.5 * x,
      20.5 * y,
      turned(4, () => line(zigzag(14, 4, 3, -17), 0.9, RED)),
      disc(0, 0, 2.5, LAPIS),
      QUARTERS.map(([dx, dy]) => disc(7 * dx, 7 * dy, 2.5, LAPIS)),
    ),
  ),
];

const lattice = () => [
  frame(41, 1),
  turned(4, () => line(zigzag(36, 8, 4.5, -38.5), 0.9, RED)),
  frame(31, 1),
  line("M-15.5 -31V31M0 -31V31M15.5 -31V31M-31 -15.5H31M-31 0H31M-31 15.5H31", 0.8),
  range(16).map((index) => {
    const [x, y] = [index % 4, index >> 2];
    return disc(15.5 * x - 23.25, 15.5 * y - 23.25, 2.9, x % 3 && y % 3 ? RED : LAPIS);
  }),
];

const steps = () => [
  frame(41, 1),
  turned(4, () => line("M-12 -34H12V-24H24V-12H34", 1.2)),
  turned(4, () => line("M-6 -28H6V-18H18V-6H28", 1.1, RED)),
  disc(0, 0, 4.6, LAPIS),
  ring(0, 0, 8),
  QUARTERS.map(([x, y]) => disc(32.5 * x, 32.5 * y, 3.2, LAPIS)),
];

const OUTER = [eyes, eyes, roundels, eyes, eyes, eyes, eyes, steps];
const MIDDLE = [lattice, roundels, fives, eyes, roundels, fives, eyes, roundels, fives, roundels, eyes, lattice];

const shield = () => [frame(39, 1.5, SHELL), line("M0 -29L24 -21Q25 14 0 30Q-25 14 -24 -21Z", 4, SHELL)];

/** The design on a tile. All but the rosettes and the safe squares are faint, so that pieces stand out. */
export function design({ cell: [along, lane], rosette: isRosette, safe }) {
  if (safe) {
    const ground = svg("rect", { class: "safe", x: -44, y: -44, width: 88, height: 88, fill: MALACHITE });
    return svg("g", {}, ground, isRosette ? rosette() : shield());
  }
  if (isRosette) return svg("g", {}, rosette());
  return svg("g", { opacity: 0.82 }, (lane === 1 ? MIDDLE : OUTER)[along]());
}
