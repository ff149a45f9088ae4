// The board as the rest of the page uses it. It draws what the server says, and knows no rules.

import { $, svg } from "../dom.js";
import { onChange, settings } from "../settings.js";
import { background } from "./background.js";
import { Geometry, tileAt } from "./geometry.js";
import { MovePicker } from "./move-picker.js";
import { arrow, homeLabels, numbers, risks, route, routeSquares } from "./overlays.js";
import { Pieces } from "./pieces.js";

const upright = matchMedia("(max-width: 700px) and (orientation: portrait)");

function withComparison(arrows) {
  const [{ move, versus } = {}] = arrows;
  if (arrows.length !== 1 || !versus || versus.move === move) return arrows;
  return [{ ...versus, kind: "played paired" }, ...arrows];
}

class Board {
  picker = new MovePicker($("options"));
  #pieces = new Pieces($("pieces"));
  #geometry = null;
  #view = null;
  #arrows = [];
  #last = null;
  #aided = false;
  #editor = null;
  #routed = null;
  #mover = null;

  constructor() {
    upright.addEventListener("change", () => this.#reorient());
    onChange(() => this.#drawOverlays());
  }

  /** Readies the board for another game. `aided` allows hit chances. The route is that of `routed`, or else the mover's. */
  open(rules, near, aided, routed) {
    this.picker.cancelInput();
    [this.#routed, this.#mover] = [routed, near];
    [this.#view, this.#arrows, this.#last, this.#editor, this.#aided] = [null, [], null, null, aided];
    this.#layOut(rules, near);
    this.#drawOverlays();
  }

  /**
   * Shows a position, the move that led to it, and arrows, each a move with its `kind`. The first may have the squares
   * `named` in its reason, which get their numbers, and a move that it is `versus`, which is drawn if it is alone.
   */
  show(view, { last = null, arrows = [] } = {}) {
    [this.#view, this.#last, this.#arrows, this.#mover] = [view, last, arrows, view.turn];
    this.#pieces.place(this.#geometry, view.pieces);
    $("board").dataset.position = view.position;
    $("board").setAttribute("aria-label", `The board. ${view.words}`);
    this.#drawOverlays();
  }

  showArrows(arrows) {
    this.#arrows = arrows;
    this.#drawOverlays();
  }

  async move(ply) {
    [this.#view, this.#last, this.#arrows] = [null, null, []];
    this.#drawOverlays();
    await this.#pieces.move(ply);
    if (ply.extra_roll) this.#pieces.ripple(this.#geometry.square(ply.side, ply.dst), "again");
  }

  /** Offers the view's moves. `answer` gets the chosen one, and `tapped` each that a finger selects, or null. */
  offer(view, answer, tapped) {
    this.picker.offer(this.#geometry, view, answer, tapped);
  }

  /** Makes every tile a button, which calls `touch` with it. */
  edit(touch) {
    this.#editor = touch;
    this.#drawEditor();
  }

  #layOut(rules, near) {
    const old = this.#geometry;
    if (old?.rules !== rules || old.near !== near || old.upright !== upright.matches) {
      const geometry = new Geometry(rules, near, upright.matches);
      this.#geometry = geometry;
      for (const layer of [$("background"), $("board")]) layer.setAttribute("viewBox", geometry.viewBox);
      $("background").replaceChildren(...background(geometry));
      this.#pieces.place(geometry, old?.rules === rules ? this.#pieces.squares : { light: [], dark: [] });
    }
    this.#drawEditor();
  }

  #reorient() {
    if (!this.#geometry) return;
    this.#layOut(this.#geometry.rules, this.#geometry.near);
    this.picker.draw(this.#geometry);
    this.#drawOverlays();
  }

  #drawEditor() {
    const tiles = this.#editor ? this.#geometry.rules.tiles : [];
    $("editor").replaceChildren(
      ...tiles.map((tile) =>
        svg("rect", {
          ...tileAt(this.#geometry.point(tile.cell)),
          role: "button",
          tabindex: 0,
          "aria-label": `Tile ${tile.name}`,
          click: () => this.#editor(tile),
          keydown: (event) => {
            if (event.key !== "Enter" && event.key !== " ") return;
            event.preventDefault();
            this.#editor(tile);
          },
        }),
      ),
    );
  }

  #drawOverlays() {
    const [geometry, view, last] = [this.#geometry, this.#view, this.#last];
    if (!geometry) return;
    const trail = last?.dst ? [last.src, last.dst].filter((square) => !geometry.offBoard(square)) : [];
    const routed = this.#routed ?? this.#mover;
    const arrows = withComparison(this.#arrows);
    const numbered = [
      ...(settings.route ? routeSquares(geometry, routed) : []),
      ...(arrows.length ? [] : trail.map((square) => [last.side, square])),
      ...arrows.flatMap(({ src, dst }) => [src, dst].map((square) => [view.turn, square])),
      ...(this.#arrows[0]?.named ?? []),
    ];
    $("under").replaceChildren(
      ...homeLabels(geometry, this.#pieces.squares),
      ...trail.map((square) => svg("rect", { class: "trail", ...tileAt(geometry.square(last.side, square), 44) })),
      ...(settings.route ? [route(geometry, routed)] : []),
    );
    $("over").replaceChildren(
      ...arrows.map((move) => arrow(geometry.track(view.turn, move, view.pieces[view.turn]), move.kind)),
      ...numbers(geometry, numbered),
      ...(view && this.#aided && settings.risks ? risks(geometry, view) : []),
    );
  }
}

export const board = new Board();
