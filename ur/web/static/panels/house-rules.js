// The form for house rules, in New game. It only spells them: the server says what they come to, or what is wrong.

import { Refusal, request } from "../connection.js";
import { $, button, html, range } from "../dom.js";
import { sentence } from "./notices.js";

const SWITCHES = ["safe_rosettes", "rosette_rolls", "capture_rolls", "exact_exit"];
const HIGHEST_ROLL = 6;

const fields = $("house").elements;
const weights = range(HIGHEST_ROLL + 1).map(() => html("input", { type: "number", min: 0, placeholder: 0 }));
$("house-weights").lastElementChild.append(...weights.map((input, roll) => html("label", {}, `${roll}`, input)));

/** The tiles of the chosen path, and the squares that are rosettes. Null stands for the board's own. */
let tiles = [];
let rosettes = null;

const numberIn = ({ value, validity }) => (validity.badInput ? NaN : Number(value));

/** What is wrong with a number that was typed, if anything. */
function typo() {
  const { pieces, dice } = fields;
  if (!pieces.validity.valid) return `Each side has from ${pieces.min} to ${pieces.max} pieces.`;
  if (dice.value || weights.every((input) => /^\d{1,3}$/.test(`${numberIn(input)}`))) return null;
  return "Each weight must be a small whole number, such as 0, 1 or 6.";
}

/** The server's advice is for those who type their rules. */
const inTermsOfForm = (refusal) =>
  refusal.replace(/^the dice \S+ (.*): add exact_exit=no$/, "these dice $1: switch off “Exact roll to get home”");

function spelled() {
  const settings = {
    path: fields.path.value,
    pieces: numberIn(fields.pieces),
    dice: fields.dice.value || weights.map(numberIn).join("-"),
    ...Object.fromEntries(SWITCHES.map((name) => [name, fields[name].checked])),
    ...(rosettes && { rosettes: rosettes.join("+") || "none" }),
  };
  return ["finkel", ...Object.entries(settings).map((setting) => setting.join("="))].join(",");
}

/** A tile and its mirror image are rosettes together. */
const squaresOf = ({ squares }) => [...squares.light, ...squares.dark];

const isRosette = (tile) => rosettes.includes(squaresOf(tile)[0]);

function toggle(tile) {
  const others = rosettes.filter((square) => !squaresOf(tile).includes(square));
  rosettes = isRosette(tile) ? others : [...others, ...squaresOf(tile)];
  markRosettes();
  $("house").dispatchEvent(new Event("input", { bubbles: true }));
}

function markRosettes() {
  const buttons = $("house-rosettes").elements;
  for (const [index, tile] of tiles.entries()) buttons[index].setAttribute("aria-pressed", isRosette(tile));
}

function layOutTiles(rules) {
  ({ tiles, rosettes } = rules);
  const buttons = tiles.map((tile) => {
    const made = button(tile.squares.light.join(" "), () => toggle(tile), { "aria-label": `Rosette on ${tile.name}` });
    made.style.gridArea = `${3 - tile.cell[1]} / ${1 + tile.cell[0]}`;
    return made;
  });
  $("house-rosettes").lastElementChild.replaceChildren(...buttons);
  $("house-rosettes").disabled = false;
  markRosettes();
}

export function fillHouseRules(rules) {
  for (const name of ["path", "pieces", "dice"]) fields[name].value = rules[name];
  for (const name of SWITCHES) fields[name].checked = rules[name];
  if (!fields.dice.value) fields.dice.value = ""; // No option has their name, so they go by weight.
  for (const [roll, input] of weights.entries()) input.value = rules.odds[roll] ?? 0;
  layOutTiles(rules);
}

/** The rules in the form, or null if the server refuses them. The form then says why. */
export async function houseRules() {
  const variant = spelled();
  $("house-weights").hidden = fields.dice.value !== "";
  try {
    if (typo()) throw new Refusal(typo());
    const rules = await request("rules", { variant });
    if (variant !== spelled()) return houseRules();
    if (!rosettes) layOutTiles(rules);
    $("house-problem").textContent = "";
    return rules;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (variant !== spelled()) return houseRules();
    $("house-problem").textContent = sentence(inTermsOfForm(error.message));
    return null;
  }
}

fields.path.addEventListener("input", () => {
  rosettes = null;
  $("house-rosettes").disabled = true;
});
