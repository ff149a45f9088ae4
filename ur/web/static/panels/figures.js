// Chances as differences, in percentage points.

const points = (chance) => (100 * Math.abs(chance)).toFixed(1);

const negligible = (chance) => Number(points(chance)) === 0;

export const signed = (chance) => (negligible(chance) ? "" : chance < 0 ? "−" : "+") + points(chance);

/** What a move that is not the best gives up. */
export const worse = (loss) => `${negligible(loss) ? "under 0.1" : points(loss)} points worse`;
