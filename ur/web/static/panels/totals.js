// The table of how each side played and rolled.

import { html, percent } from "../dom.js";
import { SIDES } from "../sides.js";
import { signed } from "./figures.js";
import { chip } from "./move-list.js";

const TOTALS = {
  Accuracy: ({ accuracy }) => (accuracy === null ? "–" : percent(accuracy)),
  "Luck, in points": ({ luck }) => signed(luck),
  Inaccuracies: ({ inaccuracies }) => `${inaccuracies}`,
  Mistakes: ({ mistakes }) => `${mistakes}`,
  Blunders: ({ blunders }) => `${blunders}`,
};

export const totals = (sides) =>
  html(
    "table",
    {},
    html(
      "tr",
      {},
      html("td"),
      SIDES.map((side) => html("th", { scope: "col" }, chip(side), ` ${sides[side].name}`)),
    ),
    Object.entries(TOTALS).map(([label, figure]) =>
      html(
        "tr",
        {},
        html("th", { scope: "row" }, label),
        SIDES.map((side) => html("td", {}, figure(sides[side]))),
      ),
    ),
  );
