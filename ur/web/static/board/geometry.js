// The coordinates of tiles and trays, in the units of the board's SVG. The server gives each square a cell [along, lane].

export const TILE = 100;
export const PIECE_RADIUS = 35;
export const THICKNESS = 11;

const TRAY_OFFSET = 1.15; // From a side's lane to its trays, in tiles.
const TRAY_WIDTH = 0.84;
const WAITING_SPAN = 3.36;
const HOME_SPAN = 2.2;

export class Geometry {
  /** `near` is the side at the bottom, or on the right when the board is upright. */
  constructor(rules, near, upright) {
    this.rules = rules;
    this.near = near;
    this.upright = upright;
    this.length = 1 + Math.max(...rules.tiles.map(({ cell }) => cell[0]));
    this.drop = upright ? 0 : THICKNESS; // The board's front edge pushes the near trays down.
    this.home = rules.cells.light.length - 1;
  }

  get viewBox() {
    const margin = TRAY_OFFSET + TRAY_WIDTH / 2 + 0.04;
    const along = [-0.74, this.length + 0.56];
    const across = [-margin, 2 + 2 * margin];
    const [x, y] = this.upright ? [across, along] : [along, across];
    return [x[0], y[0], x[1], y[1] + this.drop / TILE].map((tiles) => Math.round(tiles * TILE)).join(" ");
  }

  point([along, lane]) {
    const across = this.near === "light" ? 2 - lane : lane;
    return this.upright ? { x: across * TILE, y: along * TILE } : { x: along * TILE, y: across * TILE };
  }

  /** The centre of a square. Those of 0 and of home lie just beside the board. */
  square(side, square) {
    return this.point(this.rules.cells[side][square]);
  }

  /** The place of piece `index` in the tray that stands for `square`: 0 or home. */
  slot(side, square, index) {
    const span = square ? HOME_SPAN : WAITING_SPAN;
    const step = Math.min(0.78, span / Math.max(1, this.rules.pieces - 1));
    const along = square ? this.length - 0.82 - index * step : index * step - 0.18;
    const { x, y } = this.point([along, side === "light" ? -TRAY_OFFSET : 2 + TRAY_OFFSET]);
    return { x, y: side === this.near ? y + this.drop : y };
  }

  /** The rounded rectangle of a tray. */
  tray(side, square) {
    const [a, b] = [this.slot(side, square, 0), this.slot(side, square, this.rules.pieces - 1)];
    const rx = (TRAY_WIDTH * TILE) / 2;
    const [width, height] = [Math.abs(a.x - b.x) + 2 * rx, Math.abs(a.y - b.y) + 2 * rx];
    return { x: Math.min(a.x, b.x) - rx, y: Math.min(a.y, b.y) - rx, width, height, rx };
  }

  offBoard(square) {
    return square === 0 || square === this.home;
  }

  /** The rectangle that stands for a square: its tile or its tray. */
  area(side, square) {
    return this.offBoard(square) ? this.tray(side, square) : tileAt(this.square(side, square));
  }

  /** The points that a move passes through, given the squares of the mover's pieces before it. */
  track(side, { src, dst }, squares) {
    const count = (square) => squares.filter((found) => found === square).length;
    const points = [];
    for (let square = src; square <= dst; square++) {
      if (square === 0) points.push(...this.#way(side, 1, this.slot(side, 0, count(0) - 1)).reverse());
      else if (square === this.home)
        points.push(...this.#way(side, square - 1, this.slot(side, square, count(square))));
      else points.push(this.square(side, square));
    }
    return points;
  }

  /** From beside a square to a slot in a tray, round a corner unless the two are nearly in line. */
  #way(side, square, slot) {
    const tile = this.square(side, square);
    const corner = this.upright ? { x: slot.x, y: tile.y } : { x: tile.x, y: slot.y };
    return Math.hypot(corner.x - slot.x, corner.y - slot.y) < TILE / 2 ? [slot] : [corner, slot];
  }
}

export function tileAt({ x, y }, half = TILE / 2) {
  return { x: x - half, y: y - half, width: 2 * half, height: 2 * half, rx: 3 };
}

export const translate = ({ x, y }) => `translate(${x}px, ${y}px)`;
