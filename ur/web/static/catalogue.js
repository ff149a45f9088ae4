// What this server offers: its variants, levels and limits.

import { ask, request } from "./connection.js";

/** Empty until `loaded` resolves. The page begins nothing before that. */
export const catalogue = {};

const known = new Map();

export const loaded = request("catalogue").then((offered) => {
  Object.assign(catalogue, offered);
  for (const rules of catalogue.presets) known.set(rules.name, rules);
});

/** How a variant is drawn and described. */
export async function rulesOf(variant) {
  if (!known.has(variant)) known.set(variant, await ask("rules", { variant }));
  return known.get(variant);
}

export const titleOf = (variant) => known.get(variant)?.title ?? variant;
