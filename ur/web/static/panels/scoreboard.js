// Above the board: the players, the score and the win-chance bar.

import { $, html, percent, svg } from "../dom.js";
import { other } from "../sides.js";

/** `players` has a `name` and perhaps a `note` for each side, and `score` lists its parts from the near side on. */
export function showPlayers(near, players, score, caption) {
  for (const [label, side] of [
    [$("near"), near],
    [$("far"), other(near)],
  ]) {
    label.dataset.side = side;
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
  return roll === null ? `before ${turn} rolls` : `before ${turn} plays the ${roll}`;
}

/** Light's chance of winning in the position `view`. Null hides the bar, and undefined leaves its place empty. */
export function showChance(chance, view = null) {
  $("chance").hidden = chance === null;
  $("chance").classList.toggle("unknown", chance === undefined);
  if (!view) return;
  const [left, bar, right, caption] = $("chance").children;
  const shown = Number.parseFloat(percent(chance)) / 100; // Rounded first, so that the two add up.
  [left.textContent, right.textContent] = [`Light ${percent(shown)}`, `Dark ${percent(1 - shown)}`];
  caption.textContent = `To win, ${moment(view)}`;
  bar.firstChild.style.width = percent(chance, 1);
  $("chance").setAttribute("aria-label", `Light's chance of winning, ${moment(view)}: ${percent(chance)}`);
}
