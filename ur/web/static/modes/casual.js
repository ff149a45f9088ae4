// A series of games against the computer or between two people at one screen, with hints and undo.

import { activitySignal } from "../activity.js";
import { board } from "../board/board.js";
import { catalogue, rulesOf } from "../catalogue.js";
import { ask } from "../connection.js";
import { display } from "../display.js";
import { $, button, percent } from "../dom.js";
import { go } from "../navigation.js";
import { confirmGivingUp, showCard, speak } from "../panels/notices.js";
import { showChance, showPlayers } from "../panels/scoreboard.js";
import { recordButtons } from "../records.js";
import { onChange, settings } from "../settings.js";
import { other, TITLES } from "../sides.js";
import { solve } from "../solving.js";
import { load, save } from "../storage.js";
import { newGame, play, recordOf, yieldToOtherTabs } from "./local.js";

const ENTRY = "game";

const scoreOf = ({ score, winner }) => (winner ? { ...score, [winner]: score[winner] + 1 } : score);

/** Stores a new game. `level` is null for two people. The series goes on if the rules and the opponent are the same. */
function storeNewGame({ variant, level, start = undefined }) {
  const last = load(ENTRY);
  const same = last?.variant === variant && last.level === level;
  const number = same ? last.number + (last.winner || last.plies.length ? 1 : 0) : 1;
  const game = {
    ...newGame(variant, number, start),
    level,
    own: level ? "light" : null,
    score: same ? scoreOf(last) : { light: 0, dark: 0 },
  };
  save(ENTRY, game);
  return game;
}

export function startCasual(choices) {
  storeNewGame(choices);
  go({ mode: "casual" });
}

/** The index of the ply to which undo returns, or -1: the player's last, not counting those played for them. */
const undoPoint = (game) =>
  game.plies.findLastIndex(
    (ply) => (!game.level || ply.side === "light") && ply.move !== "pass" && (ply.options > 1 || !settings.forced),
  );

export async function playCasual() {
  const game = load(ENTRY) ?? storeNewGame({ variant: settings.variant, level: settings.level });
  const rules = await rulesOf(game.variant);
  const level = catalogue.levels.find(({ name }) => name === game.level);
  const players = level
    ? { light: { name: "You" }, dark: { name: "Computer", note: level.title } }
    : { light: { name: TITLES.light }, dark: { name: TITLES.dark } };
  let view = null;

  function resume(changes) {
    save(ENTRY, Object.assign(game, changes));
    go({ mode: "casual" });
  }

  function showScore() {
    const { light, dark } = scoreOf(game);
    showPlayers("light", players, [light, "–", dark], `Game ${game.number} · ${rules.title}`);
  }

  const choosing = () => view?.moves.length > 0 && view.position === game.position && (!level || view.turn === "light");

  async function hint() {
    const asked = view;
    const best = await ask("hint", { position: asked.position });
    if (view !== asked || !choosing()) return;
    board.focus(asked.moves.find(({ move }) => move === best.move));
    display.say(`Hint: ${best.label}, to win ${percent(best.win_chance)}`);
    speak(`Hint: ${best.words}.`);
  }

  function undo() {
    const index = undoPoint(game);
    if (game.resigned) resume({ winner: null, resigned: null });
    else resume({ position: game.plies[index].position, plies: game.plies.slice(0, index), winner: null });
    speak("Undone.");
  }

  async function resign() {
    const side = level ? "light" : view.turn;
    const sure = await confirmGivingUp(`Give up this game${level ? "" : ` for ${TITLES[side]}`}?`);
    if (sure && !game.winner) resume({ resigned: side, winner: other(side) });
  }

  const tools = {
    hint: button("Hint", hint, { "aria-keyshortcuts": "H" }),
    undo: button("Undo", undo, { "aria-keyshortcuts": "U" }),
    resign: button("Give up", resign),
  };

  async function showAids() {
    tools.hint.hidden = tools.undo.hidden = !settings.helps;
    tools.hint.disabled = !choosing();
    tools.undo.disabled = !game.resigned && undoPoint(game) < 0;
    tools.resign.disabled = !view || game.winner !== null;
    if (!settings.chance) showChance(null);
    if (!settings.chance || !view) return;
    const { light } = await ask("chance", { position: view.position });
    if (settings.chance) showChance(light);
  }

  display.open({ mode: "casual", rules, aided: true, who: (side) => players[side].name, plies: game.plies });
  display.tools(Object.values(tools));
  showScore();
  showAids();
  onChange(showAids, activitySignal());
  yieldToOtherTabs(ENTRY, "casual");

  if (game.level === "perfect" && !game.winner) {
    display.show(await ask("view", { position: game.position }));
    if (!(await solve(rules, [button("Choose another game", () => $("open-new").click())]))) return;
  }
  await play(game, {
    computer: level && { level: level.name },
    store: () => save(ENTRY, game),
    observe: (shown) => {
      view = shown;
      showAids();
    },
  });

  const winner = players[game.winner].name;
  const names = level ? { light: settings.name || "Player", dark: `${level.title} computer` } : {};
  showScore();
  showCard({
    title: winner === "You" ? "You win" : `${winner} wins`,
    celebrate: !level || game.winner === "light",
    body: [game.resigned ? `${players[game.resigned].name} gave up.` : margin(view, players)],
    actions: [
      button("Play again", () => startCasual({ variant: game.variant, level: game.level }), { class: "primary" }),
      ...recordButtons(recordOf(game, names), "casual"),
    ],
  });
}

function margin(view, players) {
  const loser = other(view.winner);
  const left = view.pieces[loser].filter((square) => square !== view.pieces[view.winner][0]).length;
  return `${players[loser].name} had ${left} ${left === 1 ? "piece" : "pieces"} left to bring home.`;
}
