// The dice, seen from above: pyramids, which count when a marked tip points up, or one die that shows the roll.

import { animate, pause } from "../activity.js";
import { $, range, svg } from "../dom.js";
import { playSound } from "../sound.js";

const TUMBLE_MS = 480;
const CORNERS = [
  [0, -46],
  [40, 23],
  [-40, 23],
];
const LAPIS = ["#3558b4", "#1c3479", "#5a7edb"];
const SHELL = ["#f4ebd3", "#cfc2a2", "#ffffff"];
const TIP = 0.45;
// A cube's pips for each roll, as places in a grid of nine.
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

let rules;

/** The three faces that meet at the top, out to a `share` of their height. */
const faces = (share, shades) =>
  shades.map((fill, index) => {
    const [a, b] = [index, (index + 1) % 3].map((corner) => CORNERS[corner].map((length) => length * share));
    return svg("path", { d: `M0 0L${a}L${b}Z`, fill });
  });

const outline = (corners) => svg("path", { class: "outline", d: `M${corners.join("L")}Z`, fill: LAPIS[0] });

const numeral = (roll) => roll !== null && svg("text", {}, `${roll}`);

const pyramid = (marked) => [
  outline(CORNERS),
  faces(1, LAPIS),
  svg("path", { class: "ridges", d: CORNERS.map((corner) => `M0 0L${corner}`).join("") }),
  marked && svg("g", { class: "tip" }, faces(TIP, SHELL)),
];

const cube = (roll) => [
  svg("rect", { class: "outline", x: -33, y: -39, width: 66, height: 66, rx: 12, fill: LAPIS[0] }),
  PIPS[roll ?? 0].map((at) =>
    svg("circle", { class: "pip", cx: 17 * (at % 3) - 17, cy: 17 * Math.floor(at / 3) - 23, r: 6 }),
  ),
];

/** A spinning top, which stands for dice of any weights. */
function top(roll) {
  const corners = range(8).map((index) => (Math.PI * (index + 0.5)) / 4);
  return [outline(corners.map((angle) => [39 * Math.cos(angle), 39 * Math.sin(angle) - 6])), numeral(roll)];
}

const SINGLE = { d4: (roll) => [outline(CORNERS), faces(1, LAPIS), numeral(roll)], d6: cube };

function draw(tips, roll, angle) {
  const shapes = tips.length ? tips.map(pyramid) : [(SINGLE[rules.dice] ?? top)(roll)];
  const dice = shapes.map((shape, index) => {
    const drawn = svg("svg", { class: "die", viewBox: "-48 -54 96 96" }, shape);
    drawn.style.rotate = `${angle(index)}deg`;
    return drawn;
  });
  $("dice").replaceChildren(...dice);
  $("throw").classList.toggle("idle", roll === null);
  $("total").textContent = roll ?? "";
}

/** Tips that count as `roll`, and none marked for null. */
const tipsFor = (roll) => rules.rolls.slice(1).map((_, index) => index < rules.rolls.indexOf(roll));

const restDice = () => draw(tipsFor(null), null, () => 0);

/** Puts out the dice of these rules, not yet thrown. */
export function openDice(opened) {
  rules = opened;
  restDice();
}

/** Leaves the last throw on show, but spent. */
export const dimDice = () => $("throw").classList.add("idle");

export const showDice = ({ tips, roll }) => draw(tips, roll, (index) => ((index * 37 + roll * 23) % 30) - 15);

export async function throwDice(thrown) {
  playSound("dice");
  restDice();
  $("throw").classList.remove("idle");
  [...$("dice").children].forEach((drawn, index) => {
    const spin = index % 2 ? 480 : -600;
    const transform = [
      [0, 0, 1],
      [-20, 0.45, 1.18],
      [2, 0.8, 0.96],
      [-5, 0.93, 1.04],
      [0, 1, 1],
    ].map(([lift, share, size]) => `translateY(${lift}px) rotate(${spin * share}deg) scale(${size})`);
    animate(drawn, { transform }, TUMBLE_MS - 35 * index, { easing: "ease-out" });
  });
  await pause(TUMBLE_MS);
  showDice(thrown);
}

/** Dice that show `roll`, where only the number is known. Null leaves them at rest. */
export const showRoll = (roll) => (roll === null ? restDice() : showDice({ tips: tipsFor(roll), roll }));
