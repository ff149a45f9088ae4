// Choosing a move with a mouse, a finger or the keyboard.

import { svg } from "../dom.js";
import { PIECE_RADIUS } from "./geometry.js";
import { arrow } from "./overlays.js";

const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

/** Offers moves in `layer`, and takes exactly one answer for each offer. */
export class MovePicker {
  #offer = null;
  #selected = null;
  #pointer = "mouse";

  constructor(layer) {
    this.layer = layer;
    layer.ownerSVGElement.addEventListener("pointerdown", (event) => {
      this.#pointer = event.pointerType;
      if (this.#selected && !layer.contains(event.target)) this.#tap(null);
    });
  }

  offer(geometry, view, answer, tapped) {
    this.#offer = { view, answer, tapped };
    this.#selected = null;
    this.draw(geometry);
  }

  cancelInput() {
    this.#offer = null;
    this.layer.replaceChildren();
  }

  draw(geometry) {
    if (!this.#offer) return;
    this.layer.replaceChildren(...this.#offer.view.moves.map((move) => this.#option(geometry, move)));
    this.select(this.#selected);
  }

  select(move) {
    this.#selected = move;
    const options = [...this.layer.children];
    const selected = options.find((option) => option.dataset.move === move?.move);
    for (const option of options) {
      option.classList.toggle("selected", option === selected);
      option.classList.toggle("covered", option !== selected && option.dataset.end === selected?.dataset.end);
    }
    this.layer.classList.toggle("choosing", move !== null);
  }

  /** Selects a move and gives it the keyboard, so that a screen reader reads it out. */
  focus(move) {
    this.select(move);
    this.layer.querySelector(".selected")?.focus({ preventScroll: true });
  }

  /** Acts on a key, and returns whether it meant anything. */
  press(key) {
    const moves = this.#offer?.view.moves;
    if (!moves) return false;
    if (key in STEPS) {
      const index = this.#selected ? moves.indexOf(this.#selected) + STEPS[key] : Math.min(0, STEPS[key]);
      this.focus(moves.at(index % moves.length));
    } else if (key === "Enter" || key === " ") {
      if (this.#selected) this.#choose(this.#selected);
      else this.focus(moves[0]);
    } else {
      return false;
    }
    return true;
  }

  #choose(move) {
    const offer = this.#offer;
    this.cancelInput();
    offer?.answer(move);
  }

  #tap(move) {
    this.select(move);
    this.#offer?.tapped(move);
  }

  #click(move, event) {
    // A screen reader's click has no pointer, and needs no preview.
    const tapped = event.detail > 0 && this.#pointer !== "mouse";
    if (tapped && this.#selected !== move) this.#tap(move);
    else this.#choose(move);
  }

  #option(geometry, move) {
    const { turn: side, pieces } = this.#offer.view;
    const track = geometry.track(side, move, pieces[side]);
    const [from, to] = [track[0], track.at(-1)];
    const mouse = (act) => (event) => event.pointerType === "mouse" && act();
    return svg(
      "g",
      {
        class: move.capture ? "option capture" : "option",
        role: "button",
        tabindex: 0,
        "aria-label": move.words,
        "data-move": move.move,
        "data-end": geometry.rules.cells[side][move.dst],
        click: (event) => this.#click(move, event),
        pointerenter: mouse(() => this.select(move)),
        pointerleave: mouse(() => this.select(null)),
        keyup: (event) => event.key === "Tab" && this.select(move),
      },
      move.src === 0 && svg("rect", { class: "tray-glow", ...geometry.tray(side, 0) }),
      svg("circle", { class: "halo", cx: from.x, cy: from.y, r: PIECE_RADIUS + 19 }),
      svg("circle", { class: "glow", cx: from.x, cy: from.y, r: PIECE_RADIUS + 3 }),
      svg("use", { class: "ghost", href: `#${side}-piece`, x: to.x, y: to.y }),
      arrow(track, "preview"),
      svg("circle", { class: "dot", cx: to.x, cy: to.y, r: move.capture ? PIECE_RADIUS + 4 : 17 }),
      svg("rect", { class: "target from", ...geometry.area(side, move.src) }),
      svg("rect", { class: "target to", ...geometry.area(side, move.dst) }),
    );
  }
}
