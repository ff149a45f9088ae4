// Figures and dates as the panels give them. Differences of chances are in percentage points.

import { catalogue } from "../catalogue.js";
import { html, percent } from "../dom.js";

/** A large number, with its `words`. */
export const figure = (id, number, words) => html("span", {}, html("b", { id }, `${number}`), words);

export const points = (chance) => (100 * Math.abs(chance)).toFixed(1);

const negligible = (chance) => Number(points(chance)) === 0;

export const signed = (chance) => (negligible(chance) ? "" : chance < 0 ? "−" : "+") + points(chance);

/** What a move that is not the best gives up. It is never rounded up to the least loss of a worse verdict. */
export function worse(loss) {
  const crosses = catalogue.cut_offs.some((least) => loss < least && points(loss) === points(least));
  return `${negligible(loss) ? "under 0.1" : points(crosses ? loss - 0.0005 : loss)} points worse`;
}

/** An accuracy. It is rounded first, since a search may fault even a perfect move by a hair. */
export const accuracyInWords = (accuracy) => percent(Math.round(1000 * accuracy) / 1000);

/** That of a side's totals, or a dash if there are none yet or it had no choice to make. */
export const accuracyOf = (totals) => (typeof totals?.accuracy === "number" ? accuracyInWords(totals.accuracy) : "–");

export const counted = (count, word) => `${count.toLocaleString("en")} ${word}${count === 1 ? "" : "s"}`;

/** A date as the player writes it. `time` is in milliseconds, and `options` are those of `Intl.DateTimeFormat`. */
export const dateOf = (time, options = {}) => new Date(time).toLocaleString([], { dateStyle: "medium", ...options });

/** As in "2030-01-31 23:59:00", which is how Swedish writes it. */
export const localTime = (time) => new Date(time).toLocaleString("sv");
