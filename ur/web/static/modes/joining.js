// Getting into an online room: as its host, by invitation, by a private link or as an onlooker.

import { wait } from "../activity.js";
import { rulesOf } from "../catalogue.js";
import { ask } from "../connection.js";
import { display } from "../display.js";
import { primary } from "../dom.js";
import { go } from "../navigation.js";
import { clientOf, follow, peek } from "../online/following.js";
import { loadSeat, newSeat, saveSeat, seatFrom } from "../online/seats.js";
import { invited } from "../panels/invitation.js";
import { confirmGivingUp, showCard } from "../panels/notices.js";
import { showPlayers } from "../panels/scoreboard.js";
import { settings } from "../settings.js";
import { openNewGame, startGame } from "../starting.js";

export function hostOnline(variant) {
  startGame(async () => {
    const seat = newSeat({ side: "light", dice: (await rulesOf(variant)).dice });
    const { room } = await ask("host", { variant, token: seat.token, name: settings.name });
    saveSeat(room, seat);
    go({ mode: "online", room });
  });
}

const ASK_FRIEND = "If a friend invited you, ask them to send the whole link again.";
const COPY_AGAIN = "Copy it again from where you kept it, or from the Online panel of a browser that has your seat.";

export function showNotFound(reason, advice = null) {
  display.showOnly({ title: "Game not found", body: [reason, advice], actions: [primary("New game", openNewGame)] });
}

/** The client of the place's `room`, or null if there is none. Nothing is stored for a link that leads nowhere. */
export async function join({ room, seat: key }) {
  if (key === undefined && clientOf(room)) return clientOf(room);
  const seat = key === undefined ? undefined : seatFrom(room, key);
  if (seat === null) return showNotFound("This private link is incomplete or mistyped.", COPY_AGAIN);
  const found = await wait(peek(room));
  if (!found && (seat || loadSeat(room))) return showNotFound("It has expired, or its invitation was withdrawn.");
  if (!found) return showNotFound("Its link is incomplete, has expired or was withdrawn.", ASK_FRIEND);
  const rules = await rulesOf(found.variant);
  if (seat) {
    await takeBack(room, seat);
  } else if (!found.names.dark && !loadSeat(room)?.side) {
    await acceptance(found.names.light, rules);
  }
  display.leave();
  return follow(room, rules);
}

async function takeBack(room, seat) {
  const held = loadSeat(room);
  if (held?.token === seat.token) return;
  const question =
    "This browser holds the other seat in this game. Only that seat's private link will lead back to it.";
  if (held?.side && !(await confirmGivingUp(question, { yes: "Change seats", no: "Stay" }))) return;
  clientOf(room)?.close();
  saveSeat(room, seat);
}

async function acceptance(host, rules) {
  const view = await ask("view", { position: rules.start });
  display.open({ mode: "online", rules, own: "dark" });
  showPlayers("dark", { light: { name: host }, dark: { name: "You" } }, [], rules.title);
  display.show(view);
  await wait(new Promise((resolve) => showCard(invited(host, rules, resolve))));
}
