// Figures as the panels give them. Differences of chances are in percentage points.

import { catalogue } from "../catalogue.js";
import { html } from "../dom.js";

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
