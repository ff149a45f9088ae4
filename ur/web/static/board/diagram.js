// Small still boards, for How to play.

import { svg } from "../dom.js";
import { background } from "./background.js";
import { Geometry } from "./geometry.js";
import { arrow, homeLabels, numbers, route, routeSquares } from "./overlays.js";
import { Pieces } from "./pieces.js";

/** Light's `move`, which has the `pieces` before it, or else light's route. */
export function diagram(rules, move = null) {
  const geometry = new Geometry(rules, "light", false);
  const squares = move?.pieces ?? { light: Array(rules.pieces).fill(0), dark: Array(rules.pieces).fill(0) };
  const pieces = new Pieces(svg("g"));
  pieces.place(geometry, squares);
  const marks = move
    ? arrow(geometry.track("light", move, squares.light), move.capture ? "wrong" : "best")
    : [route(geometry, "light"), numbers(geometry, routeSquares(geometry, "light"))];
  const backdrop = svg("g", { class: "backdrop" }, background(geometry));
  const layers = [backdrop, homeLabels(geometry, squares), pieces.layer, marks];
  return svg("svg", { viewBox: geometry.viewBox, "aria-hidden": true }, layers);
}
