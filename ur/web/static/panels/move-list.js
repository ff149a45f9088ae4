// The list of moves.

import { $, button, html } from "../dom.js";

const list = $("moves");

export const chip = (side) => html("span", { class: `chip ${side}`, role: "img", "aria-label": side });

export function remark(ply) {
  if (ply.verdict) return html("span", { class: `remark ${ply.verdict}` }, ply.verdict);
  if (ply.capture) return html("span", { class: "remark capture" }, "capture");
  return ply.extra_roll && html("span", { class: "remark again" }, "rolls again");
}

function row(ply, index, choose) {
  const parts = [
    html("span", { class: "number" }, `${index + 1}`),
    chip(ply.side),
    html("span", { class: "rolled", title: "The roll" }, `${ply.roll}`),
    html("span", { title: ply.words }, ply.label),
    remark(ply),
  ];
  const clickable = choose && button(parts, () => choose(index), { class: "row", tabindex: -1 });
  return html("li", {}, clickable || html("div", { class: "row" }, parts));
}

/** With `choose`, each row is a button that calls it with the ply's index. */
export function listMoves(plies, choose) {
  list.replaceChildren(...plies.map((ply, index) => row(ply, index, choose)));
  scrollToCurrent();
}

export function addMove(ply) {
  list.append(row(ply, list.children.length));
  scrollToCurrent();
}

export function markMove(index) {
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  list.children[index]?.firstChild.setAttribute("aria-current", true);
  scrollToCurrent();
}

/** Shows the marked move, or else the latest. */
function scrollToCurrent() {
  const item = list.querySelector("[aria-current]")?.parentElement;
  list.scrollTop = item ? item.offsetTop - (list.clientHeight - item.offsetHeight) / 2 : list.scrollHeight;
}

// The list gets whatever height the other panels leave, and they may be filled after it.
new ResizeObserver(scrollToCurrent).observe(list);
