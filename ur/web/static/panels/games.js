// The dialog that lists the recent games.

import { titleOf } from "../catalogue.js";
import { $, html } from "../dom.js";
import { go, last } from "../navigation.js";
import { recentGames, recordButtons } from "../recent.js";
import { SIDES, TITLES } from "../sides.js";
import { chooseFile } from "./open-file.js";

function resultOf({ winner, own, undone }, name) {
  if (undone) return "Result undone";
  if (!winner) return "No result";
  return !own ? `${name(winner)} won` : winner === own ? "You won" : "You lost";
}

function kindOf({ source, fileName, practice }) {
  if (source.file) return fileName ?? "File";
  return (practice || !source.game.start.includes(" 0/0 ")) && "Practice"; // Earlier releases did not mark them.
}

function row(recent) {
  const { id, saved, variant, names } = recent;
  const name = (side) => names[side] || TITLES[side];
  const kind = kindOf(recent);
  const time = new Date(saved).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return html(
    "li",
    {},
    html(
      "div",
      {},
      html("b", {}, SIDES.map(name).join(" – ")),
      kind && html("span", { class: "tag" }, kind),
      html("small", {}, `${resultOf(recent, name)} · `, titleOf(variant), ` · ${time}`),
    ),
    recordButtons(id, last.mode),
  );
}

$("open-games").addEventListener("click", () => {
  $("games-list").replaceChildren(...recentGames().map(row));
  $("games").showModal();
});

$("open-habits").addEventListener("click", () => go({ mode: "habits" }));

$("open-file").addEventListener("click", () => {
  $("games").close();
  chooseFile();
});
