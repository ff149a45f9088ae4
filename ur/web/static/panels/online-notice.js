// News of online games: a sound and the page's title for the player's turn, and for games that are not on show, a mark
// on their tab, a line under the header, and a list.

import { $, button, html } from "../dom.js";
import { go, here, last } from "../navigation.js";
import { clientOf, following, ownClients } from "../online/following.js";
import { clockWords } from "../online/words.js";
import { other } from "../sides.js";
import { playSound } from "../sound.js";

const TITLE = document.title;

/** For each room, the last stage that the player knows of. */
const seen = new Map();
let announced = null;
/** The rooms in which it is the player's turn. */
let dueRooms = [];

/** The list, for the Online panel. */
export const otherGames = html("div", { id: "other-games" });

const otherClients = () => ownClients().filter(({ room }) => room !== here.room);

const isDue = ({ news, verified, over }) => !over && Boolean(news.names.dark) && news.view.turn === verified.side;

/** The stage that the game has reached, in words, which differ from one game to the next. */
function stage({ news: { names, number, rematch }, verified: { side }, over, resumed }) {
  const friend = names[other(side)];
  if (!friend) return null;
  if (rematch.includes(other(side))) return `After game ${number}, ${friend} would like a rematch`;
  if (resumed?.number === number && resumed.underWay !== over) return null; // The player left it at this stage.
  return `Game ${number} against ${friend} ${over ? "is over" : "has begun"}`;
}

const unseen = (client) => (stage(client) === seen.get(client.room) ? null : stage(client));

function label(client) {
  const friend = client.news.names[other(client.verified.side)];
  if (!friend) return "An open invitation";
  return `${friend}: ${client.over ? "game over" : isDue(client) ? "your turn" : "their turn"}`;
}

function listGames(clients) {
  const listed = JSON.stringify(clients.map((client) => [client.room, label(client)]));
  if (otherGames.dataset.listed === listed) return; // Replacing a button would lose a click on it.
  otherGames.dataset.listed = listed;
  const buttons = clients.map((client) => button(label(client), () => go({ mode: "online", room: client.room })));
  otherGames.replaceChildren(...(buttons.length ? [html("h2", {}, "Your other games"), ...buttons] : []));
}

function announceTurn() {
  const before = dueRooms;
  dueRooms = ownClients()
    .filter(isDue)
    .map(({ room }) => room);
  if (dueRooms.some((room) => !before.includes(room))) playSound("turn");
  document.title = dueRooms.length ? `● Your turn · ${TITLE}` : TITLE;
}

export function showOnlineNotice() {
  if (!here) return;
  announceTurn();
  const shown = clientOf(here.room);
  if (shown?.news && shown.verified.side) seen.set(shown.room, stage(shown));
  const others = otherClients();
  announced = others.find(clockWords) ?? others.find(unseen);
  const clock = announced && clockWords(announced);
  const text = announced ? (clock ?? unseen(announced)) : "";
  if ($("notice-text").textContent !== text) $("notice-text").textContent = text;
  $("notice").hidden = !text;
  $("notice-close").hidden = Boolean(clock);
  const due = others.some(isDue);
  $("go-online").hidden = !last.room;
  $("go-online").classList.toggle("due", due);
  $("go-online").title = due ? "Your turn" : "";
  listGames(others);
}

/** Where the Online tab leads: to a game in which it is the player's turn, or else to the last one. */
export function onlineTab() {
  const due = dueRooms.filter((room) => room !== here.room);
  return { mode: "online", ...(due.length && !due.includes(last.room) && { room: due[0] }) };
}

following.addEventListener("news", showOnlineNotice);
setInterval(showOnlineNotice, 1000);

$("notice-go").addEventListener("click", () => go({ mode: "online", room: announced.room }));
$("notice-close").addEventListener("click", () => {
  seen.set(announced.room, stage(announced));
  showOnlineNotice();
});
