// The graph of light's chance of winning through a game, with a dot for each mistake.

import { html, svg } from "../dom.js";

const [WIDTH, HEIGHT] = [280, 72];
const SLIDE = 12; // How far a finger goes sideways before it counts as pointing and not scrolling.
const REACH = { mouse: 6, finger: 24 }; // In pixels: a click this near a mistake's dot is meant for it.

/** Returns the `element`, and `mark(index)`, which moves the cursor. Pointing at a ply calls `choose(index)`. */
export function graph({ start_chance: start, plies }, choose) {
  const x = (index) => (WIDTH * index) / Math.max(1, plies.length);
  const y = (chance) => HEIGHT * (1 - chance);
  const line = [start, ...plies.map((ply) => ply.light_chance)].map((chance, index) => `${x(index)} ${y(chance)}`);
  const cursor = svg("line", { class: "cursor", y2: HEIGHT });
  const dots = plies.map(
    (ply, index) =>
      ply.verdict && svg("circle", { class: ply.verdict, cx: x(index + 1), cy: y(ply.light_chance), r: 3.5 }),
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
    {
      class: "graph",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": "Light's chance of winning through the game",
      pointermove: drag,
    },
    svg("path", { class: "area", d: `M0 ${HEIGHT}L${line.join("L")}V${HEIGHT}Z` }),
    svg("line", { class: "even", x2: WIDTH, y1: y(0.5), y2: y(0.5) }),
    cursor,
    dots,
  );
  return {
    element: html(
      "figure",
      { class: "game-graph", click, pointerdown: (event) => (pressed = event) },
      plot,
      html("figcaption", { class: "quiet" }, "Light's chance after each move"),
    ),
    mark: (index) => cursor.setAttribute("transform", `translate(${Math.min(x(index + 1), WIDTH - 1)})`),
  };
}
