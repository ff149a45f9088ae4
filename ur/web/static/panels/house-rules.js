// The form for house rules, in New game, built from the server's table of settings. It only spells the rules: the
// server says what they come to, or what is wrong.

import { catalogue, loaded } from "../catalogue.js";
import { Refusal, request } from "../connection.js";
import { $, button, html, range } from "../dom.js";
import { sentence } from "./notices.js";

const HIGHEST_ROLL = 6;

const fields = $("house").elements;
const weights = range(HIGHEST_ROLL + 1).map(() => html("input", { type: "number", min: 0, placeholder: 0 }));
$("house-weights").lastElementChild.append(...weights.map((input, roll) => html("label", {}, `${roll}`, input)));

const numberIn = ({ value, validity }) => (validity.badInput ? NaN : Number(value));

// Each function below adds the control for one kind of setting. `fill(rules)` shows those rules in it, and `value()`
// gives its part of a variant's name, or null to leave the setting out.

function choice({ name, label, choices }) {
  const options = Object.entries(choices).map(([value, text]) => html("option", { value }, text));
  const select = html("select", { name }, options);
  $("house-values").append(html("label", {}, label, select));
  return { value: () => select.value, fill: (rules) => (select.value = rules[name]) };
}

function number({ name, label, limits: [min, max] }) {
  const input = html("input", { name, type: "number", min, max, required: "" });
  $("house-values").append(html("label", {}, label, input));
  return { value: () => numberIn(input), fill: (rules) => (input.value = rules[name]) };
}

function dice(setting) {
  const menu = choice({ ...setting, choices: { ...setting.choices, "": "Your own weights" } });
  return {
    value: () => menu.value() || weights.map(numberIn).join("-"),
    fill(rules) {
      menu.fill({ dice: rules.dice in setting.choices ? rules.dice : "" });
      for (const [roll, input] of weights.entries()) input.value = rules.odds[roll] ?? 0;
    },
  };
}

function onOff({ name, label }) {
  const input = html("input", { name, type: "checkbox", role: "switch" });
  $("house-switches").append(html("label", {}, label, input));
  return { value: () => input.checked, fill: (rules) => (input.checked = rules[name]) };
}

/** A group of toggle buttons. `show` takes the numbers that are picked, and for each button those that it stands for. */
function toggles(name, legend) {
  const buttons = html("div");
  const group = html("fieldset", { id: `house-${name}` }, html("legend", {}, legend), buttons);
  $("house").append(html("div", {}, group));
  let [picked, keys] = [[], []];

  function mark() {
    for (const { made, numbers } of keys) made.setAttribute("aria-pressed", picked.includes(numbers[0]));
  }

  function toggle(numbers) {
    const others = picked.filter((each) => !numbers.includes(each));
    picked = picked.includes(numbers[0]) ? others : [...others, ...numbers];
    mark();
    group.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function show(chosen, offered) {
    picked = chosen;
    keys = offered.map(({ text, numbers, attributes, area = "" }) => {
      const made = button(text, () => toggle(numbers), attributes);
      made.style.gridArea = area;
      return { made, numbers };
    });
    buttons.replaceChildren(...keys.map(({ made }) => made));
    group.disabled = false;
    mark();
  }

  return { group, show, value: () => (group.disabled ? null : picked.join("+") || "none") };
}

/** After a change of path, the tiles are disabled until the server has sent the new ones. */
function squares({ name, label, shared }) {
  const { group, show, value } = toggles(name, `${label}s: pick the tiles`);
  fields.path.addEventListener("input", () => (group.disabled = true));
  const key = ({ name: tile, cell, squares: { light, dark } }) => ({
    text: light.join(" "),
    numbers: [...light, ...dark], // A tile and its mirror image go together.
    attributes: { "aria-label": `${label} on ${tile}`, disabled: shared && !(light.length && dark.length) ? "" : null },
    area: `${3 - cell[1]} / ${1 + cell[0]}`,
  });
  return { value, fill: (rules) => show(rules[name], rules.tiles.map(key)) };
}

function rolls({ name, label }) {
  const { show, value } = toggles(name, label);
  const every = range(HIGHEST_ROLL + 1).slice(1);
  const keys = every.map((roll) => ({ text: `${roll}`, numbers: [roll] }));
  // If all the rolls of these dice are picked, those of any other dice are too.
  const hasAll = (rules) => every.every((roll) => !rules.odds[roll] || rules[name].includes(roll));
  return { value, fill: (rules) => show(hasAll(rules) ? every : rules[name], keys) };
}

const KINDS = { choice, number, dice, switch: onOff, squares, rolls };

let controls = [];
loaded.then(() => {
  controls = catalogue.settings.map((setting) => ({ name: setting.name, ...KINDS[setting.kind](setting) }));
});

/** What is wrong with a number that was typed, if anything. */
function typo() {
  const { pieces } = fields;
  if (!pieces.validity.valid) return `Each side has from ${pieces.min} to ${pieces.max} pieces.`;
  if (fields.dice.value || weights.every((input) => /^\d{1,3}$/.test(`${numberIn(input)}`))) return null;
  return "Each weight must be a small whole number, such as 0, 1 or 6.";
}

function spelled() {
  const given = controls.filter(({ value }) => value() !== null);
  return ["finkel", ...given.map(({ name, value }) => `${name}=${value()}`)].join(",");
}

export function fillHouseRules(rules) {
  for (const { fill } of controls) fill(rules);
}

/** The rules in the form, or null if the server refuses them. The form then says why. */
export async function houseRules() {
  const variant = spelled();
  $("house-weights").hidden = fields.dice.value !== "";
  try {
    if (typo()) throw new Refusal(typo());
    const rules = await request("house", { variant });
    if (variant !== spelled()) return houseRules();
    for (const { value, fill } of controls) if (value() === null) fill(rules);
    $("house-problem").textContent = "";
    return rules;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (variant !== spelled()) return houseRules();
    $("house-problem").textContent = sentence(error.message);
    return null;
  }
}
