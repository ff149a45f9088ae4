// A series of games against the computer or between two people at one screen, with hints and undo.

import { activitySignal } from "../activity.js";
import { board } from "../board/board.js";
import { catalogue, rulesOf } from "../catalogue.js";
import { ask } from "../connection.js";
import { display } from "../display.js";
import { button, percent, primary } from "../dom.js";
import { recordButtons } from "../keeping.js";
import { go, here } from "../navigation.js";
import { randomHex } from "../online/commit-reveal.js";
import { counted } from "../panels/figures.js";
import { confirmGivingUp, speak } from "../panels/notices.js";
import { showChance, showPlayers } from "../panels/scoreboard.js";
import { onChange, settings } from "../settings.js";
import { other, TITLES, UNNAMED } from "../sides.js";
import { prepareComputer } from "../solving.js";
import { chooseAnother, startGame, waysOut } from "../starting.js";
import { load, save } from "../storage.js";
import { showEnd } from "./ending.js";
import { keepGame, newGame, play, stoppedCard, yieldToOtherTabs } from "./local.js";

const ENTRY = "game";

const scoreOf = ({ score, winner }) => (winner ? { ...score, [winner]: score[winner] + 1 } : score);

const levelOf = (game) => catalogue.levels.find(({ name }) => name === game.level);

function keep(game, undone = undefined) {
  const { own } = game;
  const names = own ? { [own]: settings.name || "Player", [other(own)]: `${levelOf(game).title} computer` } : {};
  return keepGame(game, names, own, undone);
}

/** Makes way for another game, and returns the series as it then stands. A practice game only holds it meanwhile. */
function retire() {
  const last = load(ENTRY);
  const begun = last && (last.winner || last.plies.length > 0);
  if (begun) keep(last);
  if (!last || last.practice) return last?.series;
  return { variant: last.variant, level: last.level, number: last.number + (begun ? 1 : 0), score: scoreOf(last) };
}

/** Stores a new game. `level` is null for two people. The series goes on if the rules and the opponent are the same. */
function storeNewGame({ variant, level }) {
  const series = retire();
  const same = series?.variant === variant && series.level === level;
  const { number, score } = same ? series : { number: 1, score: { light: 0, dark: 0 } };
  const game = { ...newGame(variant, number), level, own: level ? "light" : null, score };
  save(ENTRY, game);
  return game;
}

/** Calls `store` to replace the game in play, but only once the computer has shown that it can play the new one. */
function replaceGame({ variant, level }, store) {
  startGame(async () => {
    const rules = await rulesOf(variant);
    // A solve's cards stand alone.
    if (level === "perfect" || (level && !rules.has_net)) display.showOnly({ title: "Loading…" });
    if (!(await prepareComputer(rules, { level }, waysOut()))) return;
    const position = `${rules.start} ${rules.odds.findLastIndex(Boolean)}`;
    if (level) await ask("reply", { position, level, seed: randomHex(), ply: 0 });
    store();
    go({ mode: "casual" });
  });
}

export const startCasual = (choices) => replaceGame(choices, () => storeNewGame(choices));

/** A game against the computer from the position `start`, which may have its roll. It counts in no series. */
export function startPractice({ variant, level, start, own }) {
  const game = { ...newGame(variant, 1, start), level, own, practice: true };
  replaceGame(game, () => save(ENTRY, { ...game, series: retire() }));
}

/** The index of the ply to which undo returns, or -1: the player's last, not counting those played for them. */
const undoPoint = (game) =>
  game.plies.findLastIndex(
    (ply) => ply.side === (game.own ?? ply.side) && ply.move !== "pass" && (ply.options > 1 || !settings.forced),
  );

export async function playCasual() {
  const game = load(ENTRY) ?? storeNewGame({ variant: settings.variant, level: settings.level });
  yieldToOtherTabs(ENTRY, "casual");
  const rules = await rulesOf(game.variant);
  const first = await ask("view", { position: game.position });
  const { own } = game;
  const note = levelOf(game)?.title;
  const players = own ? { [own]: { name: "You" }, [other(own)]: { name: "Computer", note } } : UNNAMED;
  let view = null;

  function resume(changes) {
    save(ENTRY, Object.assign(game, changes));
    go({ mode: "casual" });
  }

  function showScore() {
    if (game.practice) return showPlayers(own, players, ["Practice"], rules.title);
    const { light, dark } = scoreOf(game);
    showPlayers("light", players, [light, "–", dark], `Game ${game.number} · ${rules.title}`);
  }

  const choosing = () => view?.moves.length > 0 && view.position === game.position && view.turn === (own ?? view.turn);

  async function hint() {
    const asked = view;
    const best = await ask("hint", { position: asked.position });
    if (view !== asked || !choosing()) return;
    board.picker.focus(asked.moves.find(({ move }) => move === best.move));
    board.showArrows([{ ...best, kind: "best" }]);
    const why = `${best.why} After ${best.name}, ${own ? "you win" : `${asked.turn} wins`} ${percent(best.win_chance)}.`;
    display.say(`Hint: ${best.label}`);
    display.hint(why);
    speak(`Hint: ${best.words}. ${why}`);
  }

  function undo() {
    const index = undoPoint(game);
    if (game.winner) {
      keep(game, true); // The finished game stays under Games, and what follows is kept apart from it.
      game.key = randomHex();
    }
    if (game.resigned) resume({ winner: null, resigned: null });
    else resume({ position: game.plies[index].position, plies: game.plies.slice(0, index), winner: null });
    speak("Undone.");
  }

  async function resign() {
    const side = own ?? game.position.split(" ")[2]; // The view lags while a move is shown.
    const sure = await confirmGivingUp(`Give up this game${own ? "" : ` for ${TITLES[side]}`}?`);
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
    if (game.winner && view.position === game.position) return showChance(game.winner === "light" ? 1 : 0, game);
    const asked = view;
    const { light } = await ask("chance", { position: asked.position });
    if (settings.chance && view === asked) showChance(light, asked);
  }

  function observe(shown) {
    view = shown;
    display.hint("");
    showAids();
  }

  /** A game that has not begun has nothing to study, so the last analysis stays. */
  function analyse() {
    const begun = game.practice || game.position !== game.start;
    const { position } = view ?? first;
    go(begun ? { mode: "analysis", position, own, review: here } : { mode: "analysis" });
  }

  display.open({ mode: "casual", rules, own, aided: true, who: (side) => players[side].name, plies: game.plies });
  display.analyse = analyse;
  display.tools(Object.values(tools));
  display.show(first);
  showScore();
  showAids();
  onChange(showAids, activitySignal());

  const ready = game.winner ? {} : await prepareComputer(rules, { level: game.level }, [chooseAnother()]);
  if (!ready) return;
  if (ready.basis) {
    players[other(own)].note = `${note}, ${ready.basis}`;
    showScore();
  }
  const computer = own && { side: other(own), level: game.level, basis: ready.basis };
  const { end, stopped } = await play(game, first, { computer, store: () => save(ENTRY, game), observe });
  const finish = (card) => showEnd(card, game.plies, end, { tools: [tools.undo], observe });

  const again = () => (game.practice ? startPractice : startCasual)(game);
  if (stopped) return finish(stoppedCard(stopped, again, keep(game), "casual"));

  const winner = players[game.winner].name;
  showScore();
  finish({
    title: winner === "You" ? "You win" : `${winner} wins`,
    celebrate: game.winner === (own ?? game.winner),
    body: [game.resigned ? `${players[game.resigned].name} gave up.` : margin(view, players)],
    actions: [primary("Play again", again), ...recordButtons(keep(game), "casual")],
  });
}

function margin(view, players) {
  const loser = other(view.winner);
  const left = view.pieces[loser].filter((square) => square !== view.pieces[view.winner][0]).length;
  return `${players[loser].name} had ${counted(left, "piece")} left to bring home.`;
}
