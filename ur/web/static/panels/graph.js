// The graph of one side's chance of winning through a game, with a dot for each mistake, and its key.

import { html, percent, svg } from "../dom.js";
import { chip } from "./move-list.js";

const SLIDE = 12; // How far a finger goes sideways before it counts as pointing and not scrolling.
const REACH = { mouse: 6, finger: 24 }; // In pixels: a click this near a mistake's dot is meant for it.
const RADII = { inaccuracy: 3.5, mistake: 5, blunder: 6.5 };

/**
 * The graph rises with the chance of the side `near`. Returns the `element`, and `mark(index)`, which moves the cursor.
 * Pointing at a ply calls `choose(index)`.
 */
export function graph({ start_chance: start, plies }, near, choose) {
  const x = (index) => index / Math.max(1, plies.length);
  const y = (light) => (near === "light" ? 1 - light : light);
  const line = [start, ...plies.map((ply) => ply.light_chance)].map((chance, index) => `${x(index)} ${y(chance)}`);
  const area = svg("path", { class: "area", d: `M0 1L${line.join("L")}V1Z` });
  const cursor = svg("line", { class: "cursor", y2: "100%" });
  const dots = plies.map(
    ({ verdict, light_chance: chance }, index) =>
      verdict &&
      svg("circle", { class: verdict, cx: percent(x(index + 1), 2), cy: percent(y(chance), 2), r: RADII[verdict] }),
  );

  let pressed = null;

  function point({ clientX }) {
    const { left, width } = plot.getBoundingClientRect();
    choose(Math.round(((clientX - left) / width) * plies.length) - 1);
  }

  function click(event) {
    const distances = dots.map((dot) => {
      if (!dot) return Infinity;
      const { left, top, width, height } = dot.getBoundingClientRect();
      return Math.hypot(left + width / 2 - event.clientX, top + height / 2 - event.clientY);
    });
    const nearest = Math.min(...distances);
    if (nearest <= REACH[pressed?.pointerType === "mouse" ? "mouse" : "finger"]) choose(distances.indexOf(nearest));
    else point(event);
  }

  function drag(event) {
    if (!event.buttons || !pressed) return;
    const [across, down] = [event.clientX - pressed.clientX, event.clientY - pressed.clientY].map(Math.abs);
    if (event.pointerType === "mouse" || across > Math.max(SLIDE, down)) point(event);
  }

  const plot = svg(
    "svg",
    { class: `graph ${near}`, role: "img", "aria-label": "The chances of winning through the game", pointermove: drag },
    svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, area),
    svg("line", { class: "even", x2: "100%", y1: "50%", y2: "50%" }),
    cursor,
    dots,
  );
  const key = [
    html("span", {}, chip(near), " Chance to win"),
    Object.keys(RADII).map((verdict) => html("span", { class: verdict }, `● ${verdict}`)),
  ];
  const caption = html("figcaption", { class: "quiet" }, key);
  return {
    element: html("figure", { class: "game-graph", pointerdown: (event) => (pressed = event), click }, plot, caption),
    mark(index) {
      for (const end of ["x1", "x2"]) cursor.setAttribute(end, percent(Math.min(x(index + 1), 0.998), 2));
    },
  };
}
