// The two sides.

export const SIDES = ["light", "dark"];

export const TITLES = { light: "Light", dark: "Dark" };
/** Two players who go by their colours. */
export const UNNAMED = { light: { name: TITLES.light }, dark: { name: TITLES.dark } };

export const other = (side) => (side === "light" ? "dark" : "light");

/** The side that begins game `number` of a series. */
export const firstIn = (number) => SIDES[(number + 1) % 2];
