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

/** A button for each tile. After a change of path it is disabled until the server has sent the new tiles. */
function squares({ name, label }) {
  const board = html("div");
  const group = html("fieldset", { id: `house-${name}` }, html("legend", {}, `${label}s: pick the tiles`), board);
  $("house").append(group);
  fields.path.addEventListener("input", () => (group.disabled = true));
  let picked = [];

  function fill(rules) {
    picked = rules[name];
    const buttons = rules.tiles.map((tile) => {
      const mirrored = [...tile.squares.light, ...tile.squares.dark]; // A tile and its mirror image go together.
      const made = button(tile.squares.light.join(" "), () => toggle(mirrored), {
        "aria-label": `${label} on ${tile.name}`,
        value: mirrored[0],
      });
      made.style.gridArea = `${3 - tile.cell[1]} / ${1 + tile.cell[0]}`;
      return made;
    });
    board.replaceChildren(...buttons);
    group.disabled = false;
    mark();
  }

  function toggle(numbers) {
    const others = picked.filter((each) => !numbers.includes(each));
    picked = picked.includes(numbers[0]) ? others : [...others, ...numbers];
    mark();
    group.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function mark() {
    for (const each of board.children) each.setAttribute("aria-pressed", picked.includes(Number(each.value)));
  }

  return { value: () => (group.disabled ? null : picked.join("+") || "none"), fill };
}

const KINDS = { choice, number, dice, switch: onOff, squares };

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
