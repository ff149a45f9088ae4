// The table of how each side played and rolled.

import { html } from "../dom.js";
import { SIDES } from "../sides.js";
import { accuracyOf, signed } from "./figures.js";
import { chip } from "./move-list.js";

const COUNTS = { inaccuracy: "inaccuracies", mistake: "mistakes", blunder: "blunders" };

const heading = (text, attributes = {}) => html("th", { scope: "col", ...attributes }, text);

function row(side, totals) {
  const { name, luck } = totals;
  const counts = Object.values(COUNTS).map((count) => `${totals[count]}`);
  const cells = [accuracyOf(totals), signed(luck), ...counts].map((text) => html("td", {}, text));
  return html("tr", {}, html("th", { scope: "row" }, chip(side), ` ${name}`), cells);
}

/** The counts stand under the graph's dots, which its key names. */
export function totals(sides) {
  const dots = Object.entries(COUNTS).map(([verdict, title]) =>
    heading("●", { class: verdict, title, "aria-label": title }),
  );
  const head = html("tr", {}, html("td"), heading("Accuracy"), heading("Luck", { title: "In points" }), dots);
  const rows = SIDES.map((side) => row(side, sides[side]));
  return html("table", {}, head, rows);
}
