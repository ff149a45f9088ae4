// Streak play: each win brings the next rival on the ladder, and one loss ends the run. Each variant has its own.

import { rulesOf } from "../catalogue.js";
import { display } from "../display.js";
import { button, html } from "../dom.js";
import { go } from "../navigation.js";
import { confirmGivingUp, showCard } from "../panels/notices.js";
import { showPlayers } from "../panels/scoreboard.js";
import { recordButtons } from "../records.js";
import { settings } from "../settings.js";
import { load, save } from "../storage.js";
import { newGame, play, recordOf, yieldToOtherTabs } from "./local.js";

// A stored game's `wins` and `best` are as they stood when it began, so that its result can never count twice.
const streakOf = ({ wins, winner }) => (winner === "dark" ? 0 : winner ? wins + 1 : wins);
const bestOf = (game) => Math.max(game.best, streakOf(game));

const winsIn = (count) => `${count} ${count === 1 ? "win" : "wins"}`;

function ladder(rivals, game) {
  const streak = streakOf(game);
  const rung = Math.min(streak, rivals.length - 1);
  const figure = (id, count, word) => html("span", {}, html("b", { id }, `${count}`), word);
  return [
    html("h2", {}, "Streak"),
    html("p", { class: "figures" }, figure("streak", streak, " in a row"), figure("best", bestOf(game), " best")),
    html(
      "ol",
      { class: "ladder" },
      rivals.map(({ title, note }, index) =>
        html(
          "li",
          { class: index < rung ? "beaten" : null, "aria-current": index === rung },
          title,
          html("small", {}, note),
        ),
      ),
    ),
  ];
}

export async function playStreak({ variant }) {
  const entry = `streak:${variant}`;
  const rules = await rulesOf(variant);
  const game = load(entry) ?? { ...newGame(variant, 1), wins: 0, best: 0 };
  const rivalAfter = (wins) => rules.rivals[Math.min(wins, rules.rivals.length - 1)];
  const rival = rivalAfter(game.wins);
  const players = { light: { name: "You" }, dark: { name: rival.title.replace("The ", ""), note: rival.note } };
  const store = () => save(entry, game);

  function resume(changes) {
    save(entry, Object.assign(game, changes));
    go({ mode: "streak", variant });
  }

  function showStanding() {
    showPlayers("light", players, [`Streak ${streakOf(game)}`], `Best ${bestOf(game)} · ${rules.title}`);
    display.panel(ladder(rules.rivals, game));
  }

  async function resign() {
    const sure = await confirmGivingUp("Giving up ends your run.");
    if (sure && !game.winner) resume({ resigned: "light", winner: "dark" });
  }

  display.open({ mode: "streak", rules, who: (side) => players[side].name, plies: game.plies });
  display.tools([button("Give up", resign)]);
  showStanding();
  yieldToOtherTabs(entry, "streak");
  await play(game, { computer: { wins: game.wins }, store });

  const won = game.winner === "light";
  const next = () => resume({ ...newGame(variant, game.number + 1), wins: streakOf(game), best: bestOf(game) });
  display.tools([]);
  showStanding();
  showCard({
    title: won ? `You beat ${rival.title.replace(/^The/, "the")}` : `${rival.title} wins`,
    celebrate: won,
    body: won
      ? [
          `${winsIn(streakOf(game))} in a row${streakOf(game) > game.best ? ", your best yet" : ""}.`,
          `Next: ${rivalAfter(game.wins + 1).title}.`,
        ]
      : [`Your run ends at ${winsIn(game.wins)}. Your best is ${bestOf(game)}.`],
    actions: [
      button(won ? "Next rival" : "New run", next, { class: "primary" }),
      ...recordButtons(recordOf(game, { light: settings.name || "Player", dark: rival.title }), "streak"),
    ],
  });
}
