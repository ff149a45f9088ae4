// What this server offers: its rules, levels, rivals and limits.

import { wait } from "./activity.js";
import { request } from "./connection.js";

export const catalogue = await request("catalogue");

const known = new Map(catalogue.presets.map((rules) => [rules.name, rules]));

/** How a variant is drawn and described. */
export async function rulesOf(variant) {
  if (!known.has(variant)) known.set(variant, await wait(request("rules", { variant })));
  return known.get(variant);
}
