// Asking before a new game takes the place of one that is not over.

import { last } from "./navigation.js";
import { clientOf } from "./online/following.js";
import { confirmGivingUp } from "./panels/notices.js";
import { load } from "./storage.js";

/** What starting a game in `mode` would cost the player, in sentences. */
function costs(mode) {
  const game = load("game");
  const found = [];
  // Only a page that holds the seat hears how the game stands.
  const { news, verified } = clientOf(last.room) ?? {};
  if ((mode === "online" || last.mode === "online") && news && verified.side && verified.underWay) {
    found.push("Your online game is not over. Your friend will be left waiting, and the Online tab leads back to it.");
  }
  if (mode === "casual" && game?.plies.length && !game.winner) {
    found.push("Your unfinished game under Play will end. You can still review it, under Games.");
  }
  return found;
}

/** Whether to start a game in `mode`: casual, streak or online. */
export async function mayStart(mode) {
  const found = costs(mode);
  return found.length === 0 || confirmGivingUp(found.join(" "), { yes: "Start anyway", no: "Cancel" });
}
