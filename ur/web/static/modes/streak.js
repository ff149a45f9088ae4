// Streak play. The browser stores each variant's streak, and the server says how it goes on after a win or a loss.

import { rulesOf } from "../catalogue.js";
import { ask } from "../connection.js";
import { display } from "../display.js";
import { button, html, primary } from "../dom.js";
import { recordButtons } from "../keeping.js";
import { go, keepLast, stay } from "../navigation.js";
import { counted, figure } from "../panels/figures.js";
import { confirmGivingUp } from "../panels/notices.js";
import { showPlayers } from "../panels/scoreboard.js";
import { settings } from "../settings.js";
import { prepareComputer } from "../solving.js";
import { chooseAnother } from "../starting.js";
import { load, save } from "../storage.js";
import { showEnd } from "./ending.js";
import { keepGame, newGame, play, stoppedCard, yieldToOtherTabs } from "./local.js";

// A stored game's `wins` and `best` are as they stood when it began, so that its result can never count twice.
const gameAt = (variant, { wins, best, number, start }) => ({ ...newGame(variant, number, start), wins, best });

function ladder(rivals, { wins, best, rung }) {
  const step = ({ title, note }, index) =>
    html(
      "li",
      { class: index < rung ? "beaten" : null, "aria-current": index === rung },
      title,
      html("small", {}, note),
    );
  return [
    html("h2", {}, "Streak"),
    html("p", { class: "figures" }, figure("streak", wins, " in a row"), figure("best", best, " best")),
    html("ol", { class: "ladder" }, rivals.map(step)),
  ];
}

/** With `onward`, a game that is over gives way to the next, with no card for its result. */
export async function playStreak({ variant, onward = false }) {
  const entry = `streak:${variant}`;
  const rules = await rulesOf(variant);
  keepLast({ mode: "streak", variant });
  const stored = load(entry);
  yieldToOtherTabs(entry, "streak");
  const { wins, best, number } = stored ?? { wins: 0, best: 0, number: 1 };
  const { before, after } = await ask("streak", { variant, wins, best, number });
  const game = stored ?? gameAt(variant, before);
  const view = await ask("view", { position: game.position });
  const rival = rules.rivals[before.rung];
  const players = { light: { name: "You" }, dark: { name: rival.title.replace("The ", ""), note: rival.note } };

  function resume(changes) {
    save(entry, Object.assign(game, changes));
    go({ mode: "streak", variant });
  }

  function showStanding() {
    const streak = after[game.winner] ?? before;
    showPlayers("light", players, [`Streak ${streak.wins}`], `Best ${streak.best} · ${rules.title}`);
    display.panel(ladder(rules.rivals, streak), "The ladder, moves and settings");
  }

  async function resign() {
    const sure = await confirmGivingUp("Giving up ends your run.");
    if (sure && !game.winner) resume({ resigned: "light", winner: "dark" });
  }

  const keep = () => keepGame(game, { light: settings.name || "Player", dark: rival.title }, "light");
  stay({ onward: false });
  if (onward && game.winner) {
    keep();
    return resume(gameAt(variant, after[game.winner]));
  }

  display.open({ mode: "streak", rules, own: "light", who: (side) => players[side].name, plies: game.plies });
  display.tools([button("Give up", resign)]);
  showStanding();
  display.show(view);
  const { basis } = game.winner ? {} : await prepareComputer(rules, { wins }, [chooseAnother()]);
  if (basis) {
    players.dark.note = `Plays ${basis}`;
    showStanding();
  }
  const computer = { side: "dark", wins, basis };
  const { end, stopped } = await play(game, view, { computer, store: () => save(entry, game) });

  const id = keep();
  const finish = (card) => showEnd(card, game.plies, end);
  if (stopped) return finish(stoppedCard(stopped, () => resume(gameAt(variant, before)), id, "streak"));

  const won = game.winner === "light";
  const next = after[game.winner];
  showStanding();
  const run = `${counted(next.wins, "win")} in a row${next.best > best ? ", your best yet" : ""}.`;
  const ended = `Your run ends at ${counted(wins, "win")}. Your best is ${next.best}.`;
  finish({
    title: won ? `You beat ${rival.title.replace(/^The/, "the")}` : `${rival.title} wins`,
    celebrate: won,
    body: won ? [run, `Next: ${rules.rivals[next.rung].title}.`] : [ended],
    actions: [
      primary(won ? "Next rival" : "New run", () => resume(gameAt(variant, next))),
      ...recordButtons(id, "streak"),
    ],
  });
}
