// Checks of JavaScript's types. The engine itself checks what the values mean.

export const SIDES = ["light", "dark"];

/** JSON has no BigInt, and would write NaN and Infinity as null. */
function spelled(_, part) {
  if (typeof part === "bigint") return `${part}n`;
  return typeof part === "number" && !Number.isFinite(part) ? String(part) : part;
}

export function shown(value) {
  try {
    const json = typeof value === "object" || typeof value === "string";
    const text = json ? JSON.stringify(value, spelled) : value;
    return String(text).slice(0, 200);
  } catch {
    return "an object";
  }
}

/** As a C `int`. One that is too large for that stays out of every range. */
export function integer(value, name) {
  if (!Number.isInteger(value)) throw new TypeError(`${name} must be an integer, not ${shown(value)}`);
  return Math.max(-1000, Math.min(value, 1000));
}

export function flag(value, name) {
  if (typeof value !== "boolean") throw new TypeError(`${name} must be true or false, not ${shown(value)}`);
  return Number(value);
}

export function text(value, name) {
  if (typeof value !== "string") throw new TypeError(`${name} must be text, not ${shown(value)}`);
  return value;
}

export function sideNumber(side, name = "a side") {
  if (!SIDES.includes(side)) throw new TypeError(`${name} must be "light" or "dark", not ${shown(side)}`);
  return SIDES.indexOf(side);
}

/** `options`, if it is an object with none but these keys. */
export function only(options, keys) {
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw new TypeError(`expected an object of options (${keys.join(", ")}), not ${shown(options)}`);
  }
  const unknown = Object.keys(options).find((key) => !keys.includes(key));
  if (unknown !== undefined) throw new TypeError(`unknown option ${shown(unknown)}: choose from ${keys.join(", ")}`);
  return options;
}
