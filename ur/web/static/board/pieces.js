// Drawing the pieces, and animating their moves.

import { animate } from "../activity.js";
import { svg } from "../dom.js";
import { other, SIDES } from "../sides.js";
import { playSound } from "../sound.js";
import { PIECE_RADIUS, translate } from "./geometry.js";

const HOP_MS = 125;
const FLIGHT_MS = 520;

/** The squares of both sides' pieces, drawn in `layer`. */
export class Pieces {
  constructor(layer) {
    this.layer = layer;
  }

  place(geometry, squares) {
    this.geometry = geometry;
    this.squares = structuredClone(squares);
    const wanted = new Map(
      SIDES.flatMap((side) =>
        squares[side].map((square, index) => {
          const point = geometry.offBoard(square)
            ? geometry.slot(side, square, index - squares[side].indexOf(square))
            : geometry.square(side, square);
          return [`${side} ${square} ${translate(point)}`, { side, square, point }];
        }),
      ),
    );

    // Only the pieces that have moved are drawn again.
    for (const piece of [...this.layer.children]) if (!wanted.delete(piece.dataset.place)) piece.remove();
    for (const [place, { side, square, point }] of wanted) {
      const data = { "data-place": place, "data-side": side, "data-square": square };
      const piece = this.layer.appendChild(svg("use", { href: `#${side}-piece`, class: "piece", ...data }));
      piece.style.transform = translate(point);
    }
  }

  /** Shows a move that the server has made. */
  async move({ side, src, dst, capture }) {
    const { geometry } = this;
    const squares = structuredClone(this.squares);
    const track = geometry.track(side, { src, dst }, squares[side]);
    const end = track.at(-1);
    const hops = track.flatMap((point, index) => {
      const next = track[index + 1];
      const down = { transform: `${translate(point)} scale(1)`, easing: "ease-out" };
      if (!next) return [down];
      const top = { x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 - 12 };
      return [down, { transform: `${translate(top)} scale(1.16)`, easing: "ease-in" }];
    });
    await animate(this.#lift(side, src), hops, 90 + HOP_MS * (track.length - 1));
    squares[side][squares[side].lastIndexOf(src)] = dst;
    playSound(capture ? "capture" : "move");
    if (dst === geometry.home) playSound("home");
    else if (geometry.rules.rosettes.includes(dst)) playSound("rosette");

    if (capture) {
      const victim = other(side);
      const cell = String(geometry.rules.cells[side][dst]);
      const index = squares[victim].findIndex((square) => String(geometry.rules.cells[victim][square]) === cell);
      const tray = geometry.slot(victim, 0, squares[victim].filter((square) => square === 0).length);
      const top = { x: (end.x + tray.x) / 2, y: (end.y + tray.y) / 2 - 20 };
      this.ripple(end, "capture");
      const flight = [`${translate(end)} scale(1)`, `${translate(top)} scale(1.45)`, `${translate(tray)} scale(1)`];
      await animate(this.#lift(victim, squares[victim][index]), { transform: flight }, FLIGHT_MS, {
        easing: "ease-in-out",
      });
      squares[victim][index] = 0;
    }
    for (const each of SIDES) squares[each].sort((a, b) => a - b);
    this.place(this.geometry, squares);
  }

  /** A ring that spreads from a point and fades. */
  ripple({ x, y }, kind) {
    const ring = svg("circle", { class: `ripple ${kind}`, cx: x, cy: y, r: PIECE_RADIUS });
    this.layer.after(ring);
    animate(ring, { transform: ["scale(1)", "scale(2.1)"], opacity: [1, 0] }, 650, { easing: "ease-out" });
    setTimeout(() => ring.remove(), 1200);
  }

  /** The last piece on a square, raised above the others until the next `place`. */
  #lift(side, square) {
    const piece = [...this.layer.querySelectorAll(`[data-side="${side}"][data-square="${square}"]`)].at(-1);
    delete piece.dataset.place;
    return this.layer.appendChild(piece);
  }
}
