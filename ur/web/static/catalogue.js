// What this server offers: its variants, levels and limits.

import { wait } from "./activity.js";
import { request } from "./connection.js";
import { html } from "./dom.js";

/** Empty until `loaded` resolves. The page begins nothing before that. */
export const catalogue = {};

const known = new Map();

export const loaded = request("catalogue").then((offered) => {
  Object.assign(catalogue, offered);
  for (const rules of catalogue.presets) known.set(rules.name, rules);
});

/** How a variant is drawn and described, whatever the page is doing by then. */
export async function requestRules(variant) {
  if (!known.has(variant)) known.set(variant, await request("rules", { variant }));
  return known.get(variant);
}

/** The same, for the present activity alone. */
export const rulesOf = (variant) => wait(requestRules(variant));

/** An element with the title of a variant. That of house rules may have to come from the server. */
export function titleOf(variant) {
  const title = html("span", {}, known.get(variant)?.title ?? "House rules");
  requestRules(variant).then((rules) => (title.textContent = rules.title));
  return title;
}
