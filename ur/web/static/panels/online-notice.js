// News of the online game, for a player who is on another screen: a mark on its tab, and a line under the header.

import { $ } from "../dom.js";
import { go, here, last } from "../navigation.js";
import { following } from "../online/following.js";
import { clockWords } from "../online/words.js";
import { other } from "../sides.js";

let seen = null;

/** The stage that the game has reached, in words, which differ from one game to the next. */
function stage({ news: { names, number, rematch }, verified: { side }, over, resumed }) {
  const friend = names[other(side)];
  if (!friend) return null;
  if (rematch.includes(other(side))) return `After game ${number}, ${friend} would like a rematch`;
  if (resumed?.number === number && resumed.underWay !== over) return null; // The player left it at this stage.
  return `Game ${number} against ${friend} ${over ? "is over" : "has begun"}`;
}

export function showOnlineNotice() {
  const { client } = following;
  const seated = client?.news && client.verified.side && !client.closed;
  const elsewhere = seated && here.room !== client.room;
  const now = seated ? stage(client) : null;
  if (!elsewhere) seen = now;
  const clock = elsewhere && clockWords(client);
  const text = clock || (now !== seen && now) || "";
  if ($("notice-text").textContent !== text) $("notice-text").textContent = text;
  $("notice").hidden = !text;
  $("notice-close").hidden = Boolean(clock);
  const due = elsewhere && !client.over && client.news.names.dark && client.news.view.turn === client.verified.side;
  $("go-online").hidden = !last.room;
  $("go-online").classList.toggle("due", Boolean(due));
  $("go-online").title = due ? "Your turn" : "";
}

following.addEventListener("news", showOnlineNotice);
setInterval(showOnlineNotice, 1000);

$("notice-go").addEventListener("click", () => go({ mode: "online", room: following.client.room }));
$("notice-close").addEventListener("click", () => {
  seen = stage(following.client);
  showOnlineNotice();
});
