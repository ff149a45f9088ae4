// Starts the page, and runs the mode that each place asks for.

import { loaded } from "./catalogue.js";
import { Refusal } from "./connection.js";
import { display } from "./display.js";
import { $, button, primary } from "./dom.js";
import "./keyboard.js";
import { analyse } from "./modes/analysis.js";
import { playCasual } from "./modes/casual.js";
import { showGames } from "./modes/games.js";
import { showHabits } from "./modes/habits.js";
import { playOnline } from "./modes/online.js";
import { setPuzzle } from "./modes/puzzles.js";
import { retry } from "./modes/retry.js";
import { review } from "./modes/review.js";
import { playStreak } from "./modes/streak.js";
import { go, keepLast, navigate } from "./navigation.js";
import { followOwnRooms } from "./online/following.js";
import "./panels/help.js";
import "./panels/new-game.js";
import { hideToast, sentence, toast } from "./panels/notices.js";
import { onlineTab, showOnlineNotice } from "./panels/online-notice.js";
import { openShared } from "./panels/open-file.js";
import { openNewGame, takeOver } from "./starting.js";
import { trouble } from "./storage.js";

const MODES = {
  casual: playCasual,
  streak: playStreak,
  online: playOnline,
  analysis: analyse,
  review,
  retry,
  puzzles: setPuzzle,
  games: showGames,
  shared: openShared,
  habits: showHabits,
};
const TABS = ["casual", "streak", "online", "puzzles", "analysis", "games"];

function open(place) {
  const { mode } = place;
  // The next visit opens on this tab. Streak and Online record themselves, once their rules or room prove to exist.
  if (["casual", "puzzles", "analysis"].includes(mode)) keepLast({ mode });
  for (const tab of TABS) $(`go-${tab}`).setAttribute("aria-current", tab === mode);
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  hideToast();
  takeOver(() => MODES[mode](place).catch((error) => showFailure(error, place)));
  followOwnRooms();
  showOnlineNotice();
}

for (const mode of TABS) {
  const place = () => (mode === "online" ? onlineTab() : { mode });
  const leave = () => (mode === "analysis" && display.analyse ? display.analyse() : go(place()));
  $(`go-${mode}`).addEventListener("click", leave);
}

const explain = (error) => (error instanceof Refusal ? error.message : `Something went wrong: ${error}`);

function showFailure(error, place) {
  if (!(error instanceof Refusal)) console.error(error);
  const actions = [primary("Try again", () => go(place)), button("New game", openNewGame)];
  display.showOnly({ title: "Cannot go on", body: [sentence(explain(error))], actions });
}

function showUncaught(event) {
  const error = event.error ?? event.reason;
  if (error instanceof Refusal) event.preventDefault();
  if (error) toast(explain(error));
}

trouble.addEventListener("warning", (/** @type {CustomEvent} */ { detail }) => toast(detail));
addEventListener("error", showUncaught);
addEventListener("unhandledrejection", showUncaught);

loaded.then(() => {
  document.querySelector("nav").inert = false;
  navigate(open);
  addEventListener("focus", followOwnRooms); // The tab that followed them may have closed.
});
