// Handing the screen to another activity, and starting a game without harm to the one in play.

import { begin } from "./activity.js";
import { dropStudy, ifRefused } from "./connection.js";
import { display } from "./display.js";
import { $, button } from "./dom.js";
import { go, here } from "./navigation.js";
import { sentence } from "./panels/notices.js";

/** Ends what is on show at once, however long `activity` waits before it has something to show. */
export function takeOver(activity) {
  dropStudy();
  display.leave();
  begin(activity);
}

export const openNewGame = () => $("open-new").click();

export const chooseAnother = () => button("Choose another game", openNewGame);

/** Buttons for a card that stands in the way of a new game. */
export const waysOut = () => [button("Go back", () => go(here)), chooseAnother()];

/** Runs `start`, which asks for all that a new game needs before it stores anything. A card shows any refusal. */
export function startGame(start) {
  const explain = ({ message }) =>
    display.showOnly({ title: "Cannot start this game", body: [sentence(message)], actions: waysOut() });
  takeOver(() => start().catch(ifRefused(explain)));
}
