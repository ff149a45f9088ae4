// The two sides.

export const SIDES = ["light", "dark"];

export const TITLES = { light: "Light", dark: "Dark" };

export const other = (side) => (side === "light" ? "dark" : "light");

/** The side that begins game `number` of a series. */
export const firstIn = (number) => SIDES[(number + 1) % 2];
