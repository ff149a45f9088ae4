/** Bad input to any call throws an `Error` that names the cause. Nothing has to be freed. */

export type Side = "light" | "dark";
export type Evaluator = "net" | "classic";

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
  /** Python's notation, such as "finkel 2,8+1/5 dark 3", which `game.parse` reads. */
  toString(): string;
  /** For `JSON.stringify`. `game.fromJSON` reads it. */
  toJSON(): SavedState;
}

/** The same as Python's `state.as_dict()`. */
export interface SavedState extends Pick<State, "variant" | "turn" | "roll" | "winner"> {
  position: string;
  light: { squares: number[]; waiting: number; home: number };
  dark: { squares: number[]; waiting: number; home: number };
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
  /** Fixes a level's chance in this one call. To seed a whole game, use `game.level`. By default it is fresh. */
  seed?: number | bigint;
}

export interface Dice {
  roll(): number;
  /** For `JSON.stringify`. `game.diceFromJSON` makes dice that go on with the same rolls. */
  toJSON(): { version: number; variant: string; stream: string };
}

/** One variant's rules and engine. Searches block the thread, so run long ones in a worker. */
export interface Game {
  /** The canonical name, as in Python. */
  readonly variant: string;
  /** What values positions, for the searches and the levels. */
  readonly evaluator: Evaluator;
  /** Of each side. */
  readonly pieces: number;
  /** The squares on a side's path. */
  readonly length: number;
  readonly rosettes: readonly number[];
  /** By roll, from 0 to 4 or to the highest. */
  readonly rollChances: readonly number[];
  /** The tile under a square, such as "B4": a column from A to C, and a row from 1. Light enters on A, dark on C. */
  tile(side: Side, square: number): string;
  /** The chance that the other side's next roll can capture a piece that `side` has on `square`, or lands there. */
  hitChance(state: State, side: Side, square: number): number;
  /** The start of a game, with light about to roll. */
  start(): State;
  state(setUp?: SetUp): State;
  fromKey(key: bigint): State;
  /** Reads Python's notation. The variant may be left out, and otherwise must be this game's. */
  parse(text: string): State;
  fromJSON(parsed: SavedState): State;
  /** With a seed, any integer, they roll as `ur.Dice` does in Python. */
  dice(seed?: number | bigint): Dice;
  diceFromJSON(parsed: ReturnType<Dice["toJSON"]>): Dice;
  /** A rival that plays like a person, from 1 (weak) to 10. The seed starts a stream of its own, as in Python. */
  level(level: number, seed?: number | bigint): { move(state: State): Move };
  /** The move of perfect play, in a game that was loaded with `perfect`. */
  perfectMove(state: State): Move;
  /** For a state with its roll. Of equal moves, that from the lowest square. */
  bestMove(state: State, options?: MoveOptions): Move;
  /** Every legal move of a state with its roll, best first. */
  analyse(state: State, options?: Limits): Choice[];
  /** For `side`, by default the one whose turn it is. Before the roll, depth 0 gives the evaluator's own value. */
  winChance(state: State, options?: Limits & { side?: Side }): number;
}

export interface LoadOptions {
  /** By default the net, if the package has one for these rules. "classic" is weaker, and fetches no net. */
  evaluator?: Evaluator;
  /** Also fetches what `perfectMove` needs. It serves the rules of the presets, and those with fewer pieces. */
  perfect?: boolean;
  /** The folder of the package's .wasm and .bin files, as a URL or in Node a path. By default, the package's own. */
  url?: string | URL;
  /** ur.wasm as a `WebAssembly.Module`, for a host that takes only compiled code. */
  module?: object;
  /** The content of .bin files by name, such as "finkel.bin", for a host that cannot fetch them. */
  files?: Record<string, ArrayBuffer | Uint8Array>;
}

/** The variants that the package was built for. By default, the presets. */
export const variants: readonly string[];

/**
 * Loads any rules, by a name that Python takes, such as "finkel" (the default) or "finkel,pieces=5,dice=d6".
 * No file is fetched twice. Games share about 17 MB and their files, and each takes 128 kB more.
 */
export function load(variant?: string, options?: LoadOptions): Promise<Game>;
