// The controls that set up a position. They are updated and never replaced, so that no click falls between two.

import { catalogue } from "../catalogue.js";
import { button, html, range } from "../dom.js";
import { settings } from "../settings.js";
import { SIDES, TITLES } from "../sides.js";

/** `choices` holds [value, label] pairs. */
function fill(menu, choices, chosen) {
  if (menu.length !== choices.length)
    menu.replaceChildren(...choices.map(([value, text]) => html("option", { value }, text)));
  menu.value = chosen;
}

const numbers = (from, to) => range(to - from + 1).map((index) => [`${from + index}`, `${from + index}`]);

const menu = (id, choose) => html("select", { id, change: ({ target }) => choose(target.value) });

function segments(id, label, choices, choose) {
  const buttons = choices.map(([value, text]) => button(text, () => choose(value), { id: `${id}-${value}` }));
  const row = html("div", { class: "segments" }, buttons);
  return {
    element: html("div", { class: "field-row", role: "group", "aria-label": label }, label, row),
    press(chosen) {
      for (const each of buttons) each.setAttribute("aria-pressed", String(each.id === `${id}-${chosen}`));
    },
  };
}

/**
 * `on` has a function for each control: `rules`, `turn`, `roll`, `home`, `notation` and `depth`, and `entered`
 * for Enter in the notation. Returns the `fields`, the `rolls`, which stand by the board, and what updates them.
 */
export function positionForm(rules, on) {
  const possible = rules.odds.flatMap((chance, roll) => (chance ? [[roll, `${roll}`]] : []));
  const rolls = segments("rolled", "Roll", [[null, "–"], ...possible], on.roll);
  const turn = segments("turn", "To move", Object.entries(TITLES), on.turn);
  const [variant, depth] = [menu("rules", on.rules), menu("depth", on.depth)];
  const homes = SIDES.map((side) => menu(`${side}-home`, (count) => on.home(side, Number(count))));
  const problem = html("p", { id: "typo", class: "problem", role: "alert", hidden: "" });
  const notation = html("input", {
    id: "notation",
    spellcheck: false,
    autocapitalize: "off",
    "aria-describedby": "typo",
    change: () => on.notation(notation.value),
    keyup: ({ key }) => {
      if (key !== "Enter") return;
      if (matchMedia("(pointer: coarse)").matches) notation.blur(); // Puts the keyboard away.
      on.entered();
    },
  });
  const variants = [...new Set([...catalogue.presets, rules])].map(({ name, title }) => [name, title]);
  fill(depth, numbers(1, catalogue.limits.depth), settings.depth);

  function showProblem(text) {
    Object.assign(problem, { textContent: text, hidden: !text });
    notation.setAttribute("aria-invalid", String(Boolean(text)));
  }

  function showMenus(view) {
    fill(variant, variants, rules.name);
    SIDES.forEach((side, index) => {
      fill(homes[index], numbers(0, rules.pieces - view[side].squares.length), `${view[side].home}`);
    });
  }

  return {
    rolls: rolls.element,
    fields: [
      html("label", {}, "Rules", variant),
      turn.element,
      ...SIDES.map((side, index) => html("label", {}, `${TITLES[side]} pieces home`, homes[index])),
      html("label", { class: "stacked" }, "Notation", notation),
      problem,
      html("label", {}, "Moves ahead", depth),
    ],
    showProblem,
    showMenus,
    showExact(exact) {
      depth.parentElement.hidden = exact;
    },
    show(view) {
      rolls.press(view.roll);
      turn.press(view.turn);
      showMenus(view);
      notation.value = view.position;
      showProblem("");
    },
  };
}
