// What an online game is waiting for, in words.

import { catalogue } from "../catalogue.js";
import { other, SIDES } from "../sides.js";
import { readNote } from "./commit-reveal.js";

const QUIET_SECONDS = 3; // A reveal that takes longer than this brings up the clock.

/** What is left now of some `seconds` that the news gave. */
export const secondsLeft = (seconds, { received }) => Math.max(0, seconds - (performance.now() - received) / 1000);

/** Null unless the clock is running. */
export function clockWords({ news, offline }) {
  if (offline || news.seconds_left === null) return null;
  const left = secondsLeft(news.seconds_left, news);
  if (left >= catalogue.limits.reveal_seconds - QUIET_SECONDS) return null;
  return `${news.names[other(news.revealed[0])]} must reveal within ${Math.ceil(left)} s, or forfeit`;
}

/** The note under another player's name. With no connection, nothing is known of them. */
export function presenceWords({ news: { names, present, asleep }, offline }, side) {
  if (!names[side]) return "invited";
  if (offline) return "";
  return present.includes(side) ? "here" : asleep.includes(side) ? "asleep" : "away";
}

/** For a player who has nothing to do. Null while their own move is on its way. */
export function waitWords({ news, offline, verified: { side, game, turn } }) {
  const { names, present, asleep, revealed, view } = news;
  if (game.resigned) return "You gave up. Telling the server…";
  if (offline) return "Waiting for the connection";
  const sent = readNote(news.note);
  const rolling = view.roll === null && (turn.secret || SIDES.some((each) => sent[each].commitment));
  const awaited = rolling ? SIDES.filter((each) => !revealed.includes(each)) : [view.turn];
  const away = awaited.find((each) => each !== side && !present.includes(each));
  if (asleep.includes(away)) return `${names[away]}'s device is not answering`;
  if (away) return `Waiting for ${names[away]} to come back`;
  if (rolling) return "Rolling…";
  return view.turn === side ? null : `${names[view.turn]} to ${view.roll === null ? "roll" : "move"}`;
}
