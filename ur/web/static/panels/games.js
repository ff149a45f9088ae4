// The dialog that lists the recent games.

import { titleOf } from "../catalogue.js";
import { $, html } from "../dom.js";
import { last } from "../navigation.js";
import { recentGames, recordButtons } from "../recent.js";
import { SIDES, TITLES } from "../sides.js";
import { chooseFile } from "./open-file.js";

function row({ id, saved, variant, names, winner, own }) {
  const name = (side) => names[side] || TITLES[side];
  const result = !winner ? "No result" : !own ? `${name(winner)} won` : winner === own ? "You won" : "You lost";
  const time = new Date(saved).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return html(
    "li",
    {},
    html(
      "div",
      {},
      html("b", {}, SIDES.map(name).join(" – ")),
      html("small", {}, [result, titleOf(variant), time].join(" · ")),
    ),
    recordButtons(id, last.mode),
  );
}

$("open-games").addEventListener("click", () => {
  $("games-list").replaceChildren(...recentGames().map(row));
  $("games").showModal();
});

$("open-file").addEventListener("click", () => {
  $("games").close();
  chooseFile();
});
