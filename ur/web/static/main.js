// Starts the page where it was left, and routes between its modes.

import { begin } from "./activity.js";
import { loaded } from "./catalogue.js";
import { Refusal } from "./connection.js";
import { $, button } from "./dom.js";
import "./keyboard.js";
import { analyse } from "./modes/analysis.js";
import { playCasual } from "./modes/casual.js";
import { playOnline } from "./modes/online.js";
import { review } from "./modes/review.js";
import { playStreak } from "./modes/streak.js";
import { go, last, onGo } from "./navigation.js";
import "./panels/help.js";
import "./panels/new-game.js";
import { display } from "./display.js";
import { hideToast, sentence, showCard, toast } from "./panels/notices.js";
import { settings } from "./settings.js";
import { save } from "./storage.js";

const MODES = { casual: playCasual, streak: playStreak, online: playOnline, analysis: analyse, review };
const TABS = ["casual", "streak", "online", "analysis"];

onGo((wanted) => {
  const place = { variant: last.variant, room: last.room, ...wanted };
  if (place.mode === "streak") place.variant ??= settings.variant;
  if (place.mode !== "review")
    save("place", Object.assign(last, { mode: place.mode, variant: place.variant, room: place.room }));
  history.replaceState(null, "", last.mode === "online" ? `#room=${last.room}` : location.pathname);
  for (const tab of TABS) $(`go-${tab}`).setAttribute("aria-current", tab === place.mode);
  $("go-online").hidden = !last.room;
  hideToast();
  begin(() => MODES[place.mode](place).catch((error) => showFailure(error, place)));
});

for (const mode of TABS) $(`go-${mode}`).addEventListener("click", () => go({ mode }));

const explain = (error) => (error instanceof Refusal ? error.message : `Something went wrong: ${error}`);

function showFailure(error, place) {
  if (!(error instanceof Refusal)) console.error(error);
  display.cancelInput();
  const actions = [
    button("Try again", () => go(place), { class: "primary" }),
    button("New game", () => $("open-new").click()),
  ];
  showCard({ title: "Cannot go on", body: [sentence(explain(error))], actions });
}

function showUncaught(event) {
  const error = event.error ?? event.reason;
  if (error instanceof Refusal) event.preventDefault();
  if (error) toast(explain(error));
}

addEventListener("error", showUncaught);
addEventListener("unhandledrejection", showUncaught);

function openFromUrl() {
  const room = /^#room=([\w-]+)/.exec(location.hash)?.[1];
  go(room ? { mode: "online", room } : { mode: last.mode });
}

loaded.then(() => {
  addEventListener("hashchange", openFromUrl);
  document.querySelector("nav").inert = false;
  openFromUrl();
});
