// The kept games, with a filter, and the way to back them up.

import { begin, wait } from "../activity.js";
import { allGames, deleteGame } from "../archive.js";
import { AT_RISK, backUp, isPersistent } from "../backup.js";
import { titleOf } from "../catalogue.js";
import { judge, nameIn, resultOf, sideIn, won } from "../coach/own-games.js";
import { $, actionRow, button, html, primary } from "../dom.js";
import { downloadRecord } from "../keeping.js";
import { go } from "../navigation.js";
import { accuracyOf, counted, dateOf } from "../panels/figures.js";
import { confirmGivingUp } from "../panels/notices.js";
import { chooseFile } from "../panels/open-file.js";
import { openScreen } from "../panels/screen.js";
import { SIDES } from "../sides.js";

const PAGE = 30;
const KINDS = {
  "All games": () => true,
  Won: (game) => won(game) === true,
  Lost: (game) => won(game) === false,
  "No result": ({ winner, undone }) => !winner || undone,
  Practice: ({ practice }) => practice,
  "Files and links": ({ fileName }) => fileName,
};
const MARKS = { true: "right", false: "wrong" };

/** It lasts from one visit to the screen to the next. */
const filter = { kind: "All games", variant: "", name: "" };

const titleFor = (game) => SIDES.map((side) => nameIn(game, side)).join(" – ");

const passes = (game) =>
  KINDS[filter.kind](game) &&
  game.variant === (filter.variant || game.variant) &&
  `${titleFor(game)} ${game.fileName ?? ""}`.toLowerCase().includes(filter.name.trim().toLowerCase());

/** The length and the accuracy: the player's own, or else both sides'. */
function figuresOf(game) {
  const { length = game.length, sides } = game.judgement ?? {};
  const studied = SIDES.filter((side) => side === (sideIn(game) ?? side));
  const shown = studied.map((side) => accuracyOf(sides?.[side]));
  return [
    html("span", {}, html("b", {}, `${length ?? "–"}`), length === 1 ? " move" : " moves"),
    html("span", {}, html("b", {}, shown.join(" · ")), " accuracy"),
  ];
}

function row(game, remove) {
  const { id, saved, variant, fileName, practice } = game;
  const tag = fileName ?? (practice && "Practice");
  return html(
    "li",
    {},
    html("i", { class: `mark ${MARKS[won(game)] ?? ""}` }),
    html(
      "div",
      {},
      html("strong", {}, titleFor(game)),
      tag && html("span", { class: "tag" }, tag),
      html("small", {}, `${resultOf(game)} · `, titleOf(variant), ` · ${dateOf(saved, { timeStyle: "short" })}`),
    ),
    html("p", {}, figuresOf(game)),
    actionRow(
      button("Review", () => go({ mode: "review", id, back: "games" })),
      button("Download", () => downloadRecord(id)),
      button("Delete", () => remove(game)),
    ),
  );
}

export async function showGames() {
  const show = openScreen("games", "Games", [
    primary("Your habits", () => go({ mode: "habits" })),
    button(["Open", html("span", { class: "wide" }, " a saved game")], chooseFile, {
      "aria-label": "Open a saved game",
    }),
    button("Back up", backUp),
    button("Restore", () => $("backup").click()),
  ]);
  let games = await wait(allGames());
  let limit = PAGE;
  const list = html("ol", { id: "games-list" });
  const count = html("span", { class: "quiet", role: "status" });
  const more = button("Show more", () => relist(limit + PAGE));
  const risk = html("p", { class: "quiet", hidden: "" }, `${AT_RISK} Back them up now and then.`);

  function relist(most) {
    limit = most;
    const passing = games.filter(passes);
    const shown = passing.slice(0, limit);
    list.replaceChildren(...shown.map((game) => row(game, remove)));
    count.textContent = counted(passing.length, "game");
    more.hidden = passing.length <= limit;
    const fill = (index) => list.children[index].querySelector("p").replaceChildren(...figuresOf(shown[index]));
    begin(() => judge(shown, fill));
  }

  async function remove(game) {
    const question = `Delete ${titleFor(game)}, of ${dateOf(game.saved)}? That cannot be undone.`;
    if (!(await confirmGivingUp(question, { yes: "Delete", no: "Keep it" }))) return;
    await wait(deleteGame(game.id));
    games = games.filter((other) => other !== game);
    relist(limit);
  }

  function control(tag, field, attributes, ...options) {
    const input = () => {
      filter[field] = element.value;
      relist(PAGE);
    };
    const element = html(tag, { input, ...attributes }, options);
    element.value = filter[field];
    return element;
  }

  if (!games.length) return show(html("p", {}, "Each game that you finish or open is kept here, until you delete it."));
  const variants = [...new Set(games.map(({ variant }) => variant))];
  if (!variants.includes(filter.variant)) filter.variant = "";
  const kinds = Object.keys(KINDS).map((kind) => html("option", {}, kind));
  const rules = variants.map((variant) => html("option", { value: variant }, titleOf(variant)));
  const controls = [
    control("select", "kind", { "aria-label": "Which games" }, kinds),
    control("select", "variant", { "aria-label": "Which rules" }, html("option", { value: "" }, "All rules"), rules),
    control("input", "name", { "aria-label": "Find a name", placeholder: "Find a name" }),
  ];
  show(html("div", { id: "filter", class: "actions" }, controls, count), list, more, risk);
  relist(PAGE);
  risk.hidden = await isPersistent();
}
