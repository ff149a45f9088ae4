/** Bad input to any call throws an `Error` that names the cause. Nothing has to be freed. */

export type Side = "light" | "dark";

/** Squares count along the mover's own path from 1; 0 is waiting, and `length + 1` is home. A pass is 0 to 0. */
export interface Move {
  src: number;
  dst: number;
  capture: boolean;
  extraRoll: boolean;
}

export interface Choice {
  move: Move;
  /** The mover's, after the move. */
  winChance: number;
}

/** A position, whose turn it is, and any roll. It never changes. */
export interface State {
  readonly variant: string;
  /** The same key as in Python. Store or send this, and pass it to `game.fromKey`. */
  readonly key: bigint;
  readonly turn: Side;
  readonly roll: number | null;
  readonly winner: Side | null;
  /** The squares of the side's pieces on the board, rising. */
  squares(side: Side): number[];
  waiting(side: Side): number;
  home(side: Side): number;
  withRoll(roll: number): State;
  /** By rising source square, or a pass if there is no other. It needs the roll. A finished game has none. */
  legalMoves(): Move[];
  /** The state after a legal move, before the next roll. */
  play(move: Pick<Move, "src" | "dst"> & Partial<Move>): State;
}

export interface SetUp {
  /** The squares of light's pieces on the board. Those neither listed nor home are waiting. */
  light?: readonly number[];
  dark?: readonly number[];
  lightHome?: number;
  darkHome?: number;
  /** By default light's. */
  turn?: Side;
  roll?: number | null;
}

export interface Limits {
  /** Plies to look ahead, from 1 to 32. By default 5, or 32 with `seconds`. Each takes several times longer. */
  depth?: number;
  /** Deepens until this time is up, or `depth` is reached. */
  seconds?: number;
}

export interface MoveOptions extends Limits {
  /** Skips unlikely moves, which is much faster and may change the answer. */
  selective?: boolean;
  /** In place of the options above: plays like a person, from 1 (weak) to 10. */
  level?: number;
  /** Fixes a level's chance in this call, so a game needs another for each move. By default it is fresh. */
  seed?: number | bigint;
}

export interface Dice {
  roll(): number;
}

/** One variant's rules and engine. Searches block the thread, so run long ones in a worker. */
export interface Game {
  readonly variant: string;
  /** Of each side. */
  readonly pieces: number;
  /** The squares on a side's path. */
  readonly length: number;
  readonly rosettes: readonly number[];
  /** The start of a game, with light about to roll. */
  start(): State;
  state(setUp?: SetUp): State;
  fromKey(key: bigint): State;
  /** With a seed, any integer, they roll as `ur.Dice` does in Python. */
  dice(seed?: number | bigint): Dice;
  /** For a state with its roll. Of equal moves, that from the lowest square. */
  bestMove(state: State, options?: MoveOptions): Move;
  /** Every legal move of a state with its roll, best first. */
  analyse(state: State, options?: Limits): Choice[];
  /** For `side`, by default the one whose turn it is. Before the roll, depth 0 gives the evaluator's own value. */
  winChance(state: State, options?: Limits & { side?: Side }): number;
}

/** The names that `load` takes. */
export const variants: readonly string[];

/**
 * Loads one variant, by default "finkel". Its file is found beside this module, unless `url` says where it is.
 * Each game takes up to about 22 MB.
 */
export function load(variant?: string, options?: { url?: string | URL }): Promise<Game>;
