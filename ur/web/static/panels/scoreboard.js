// Above the board: the players, the score and the win-chance bar.

import { $, html, percent, svg } from "../dom.js";
import { other } from "../sides.js";

const LONGEST_BAR_NAME = 5; // A longer name does not fit beside the bar, and stands just above it anyway.

const names = {};

/** `players` has a `name` and perhaps a `note` for each side, and `score` lists its parts from the near side on. */
export function showPlayers(near, players, score, caption) {
  for (const [id, side] of Object.entries({ near, far: other(near) })) {
    const label = $(id);
    label.dataset.side = side;
    names[side] = players[side].name;
    label.replaceChildren(
      svg("svg", { viewBox: "-41 -41 82 82", "aria-hidden": true }, svg("use", { href: `#${side}-piece` })),
      html("div", {}, html("b", {}, players[side].name), html("small", {}, players[side].note)),
    );
  }
  $("score").replaceChildren(...score.flatMap((part) => [html("span", {}, `${part}`), " "]));
  $("caption").textContent = caption;
}

export function showTurn(side) {
  for (const label of [$("near"), $("far")]) label.classList.toggle("to-move", label.dataset.side === side);
}

function moment({ winner, turn, roll }) {
  if (winner) return "at the end";
  if (names[turn] === "You") return roll === null ? "before you roll" : `before you play the ${roll}`;
  return roll === null ? `before ${names[turn]} rolls` : `before ${names[turn]} plays the ${roll}`;
}

/** Light's chance of winning in the position `view`. Null hides the bar, and undefined leaves its place empty. */
export function showChance(chance, view = null) {
  $("chance").hidden = chance === null;
  $("chance").classList.toggle("unknown", chance === undefined);
  if (!view) return;
  const [left, bar, right, caption] = $("chance").children;
  const shown = Number.parseFloat(percent(chance)) / 100; // Rounded first, so that the two add up.
  const label = (name, share) => (name.length > LONGEST_BAR_NAME ? percent(share) : `${name} ${percent(share)}`);
  [left.textContent, right.textContent] = [label(names.light, shown), label(names.dark, 1 - shown)];
  caption.textContent = `To win, ${moment(view)}`;
  bar.firstChild.style.width = percent(chance, 1);
  $("chance").setAttribute("aria-label", `Chance to win, ${moment(view)}: ${names.light} ${percent(chance)}`);
}
