// The pyramid dice, seen from above. One counts when its marked tip points up.

import { animate, pause } from "../activity.js";
import { $, range, svg } from "../dom.js";

const TUMBLE_MS = 480;
const CORNERS = [
  [0, -46],
  [40, 23],
  [-40, 23],
];
const LAPIS = ["#3558b4", "#1c3479", "#5a7edb"];
const SHELL = ["#f4ebd3", "#cfc2a2", "#ffffff"];
const TIP = 0.45;

/** The three faces that meet at the top, out to a `share` of their height. */
const faces = (share, shades) =>
  shades.map((fill, index) => {
    const [a, b] = [index, (index + 1) % 3].map((corner) => CORNERS[corner].map((length) => length * share));
    return svg("path", { d: `M0 0L${a}L${b}Z`, fill });
  });

function die(marked, angle) {
  const tip = marked && svg("g", { class: "tip" }, faces(TIP, SHELL));
  const ridges = svg("path", { class: "ridges", d: CORNERS.map((corner) => `M0 0L${corner}`).join("") });
  const outline = svg("path", { class: "outline", d: `M${CORNERS.join("L")}Z` });
  const drawn = svg("svg", { class: "die", viewBox: "-48 -54 96 96" }, outline, faces(1, LAPIS), ridges, tip);
  drawn.style.rotate = `${angle}deg`;
  return drawn;
}

function draw(tips, roll, angle) {
  $("dice").replaceChildren(...tips.map((marked, index) => die(marked, angle(index))));
  $("throw").classList.toggle("idle", roll === null);
  $("total").textContent = roll ?? "";
}

/** Dice that have not been thrown. */
export const restDice = (count) =>
  draw(
    range(count).map(() => false),
    null,
    () => 0,
  );

/** Leaves the last throw on show, but spent. */
export const dimDice = () => $("throw").classList.add("idle");

export const showDice = ({ tips, roll }) => draw(tips, roll, (index) => ((index * 37 + roll * 23) % 30) - 15);

export async function throwDice(thrown) {
  restDice(thrown.tips.length);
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
export function showRoll({ rolls }, roll) {
  const tips = range(rolls.length - 1).map((index) => index < rolls.indexOf(roll));
  if (roll === null) restDice(tips.length);
  else showDice({ tips, roll });
}
