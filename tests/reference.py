"""The rules, the search and the solver again, in plain Python and by tile, to check the compiled core against."""

import functools
import random
from typing import NamedTuple

import numpy as np

import ur

LIGHT_PATHS = {
    "bell": "A4 A3 A2 A1 B1 B2 B3 B4 B5 B6 B7 B8 A8 A7",
    "masters": "A4 A3 A2 A1 B1 B2 B3 B4 B5 B6 B7 C7 C8 B8 A8 A7",
    "skiriuk": "A4 A3 A2 A1 B1 B2 B3 B4 B5 B6 B7 C7 C8 B8 A8 A7 B7 B6 B5 B4 B3 B2 B1",
    "murray": "A4 A3 A2 A1 B1 B2 B3 B4 B5 B6 B7 C7 C8 B8 A8 A7 B7 B6 B5 B4 B3 B2 B1 C1 C2 C3 C4",
    "aseb": "A4 A3 A2 A1 B1 B2 B3 B4 B5 B6 B7 B8 B9 B10 B11 B12",
}
ODDS = {
    "four-binary": {0: 1 / 16, 1: 4 / 16, 2: 6 / 16, 3: 4 / 16, 4: 1 / 16},
    "three-binary-0-max": {1: 3 / 8, 2: 3 / 8, 3: 1 / 8, 4: 1 / 8},
    "three-binary": {0: 1 / 8, 1: 3 / 8, 2: 3 / 8, 3: 1 / 8},
    "four-binary-0-max": {1: 4 / 16, 2: 6 / 16, 3: 4 / 16, 4: 1 / 16, 5: 1 / 16},
    "d4": dict.fromkeys(range(1, 5), 1 / 4),
    "d6": dict.fromkeys(range(1, 7), 1 / 6),
}


class Position(NamedTuple):
    pieces: tuple  # for light and for dark, one square a piece, rising
    turn: int  # 0 for light


class Rules:
    def __init__(self, variant):
        self.variant = variant
        light = LIGHT_PATHS[variant.path]
        self.paths = [[None, *tiles.split(), None] for tiles in (light, light.translate(str.maketrans("AC", "CA")))]
        self.home = len(self.paths[0]) - 1
        self.rosettes = {"A1", "C1", "B4"} | ({"B8", "B12"} if variant.path == "aseb" else {"A7", "C7"})
        if "rosettes=" in variant.name.replace("safe_rosettes", ""):
            self.rosettes = {path[square] for path in self.paths for square in variant.rosettes}
        self.safe = {path[square] for path in self.paths for square in variant.safe_squares}
        if variant.safe_rosettes:
            self.safe |= self.rosettes
        weights = [] if variant.dice in ODDS else list(map(int, variant.dice.split("-")))
        self.odds = ODDS.get(variant.dice) or {roll: ways / sum(weights) for roll, ways in enumerate(weights) if ways}

    def start(self):
        return Position(((0,) * self.variant.pieces,) * 2, 0)

    def position(self, state):
        return Position((state.pieces(ur.LIGHT), state.pieces(ur.DARK)), int(state.turn is ur.DARK))

    def state(self, position):
        light, dark = position.pieces
        return ur.State(self.variant, light=light, dark=dark, turn=(ur.LIGHT, ur.DARK)[position.turn])

    def winner(self, position):
        return next((side for side in (0, 1) if position.pieces[side][0] == self.home), None)

    def moves(self, position, roll):
        """{(src, dst, capture, extra roll): the position after it}, with the key None for a pass."""
        me, you = position.turn, 1 - position.turn
        found = {}
        for src in sorted(set(position.pieces[me])):
            dst = src + roll if self.variant.exact_exit else min(src + roll, self.home)
            if roll == 0 or src == self.home or dst > self.home:
                continue
            if src == 0 and roll not in self.variant.entry_rolls:
                continue
            tile = self.paths[me][dst]
            if tile and any(self.paths[me][square] == tile for square in position.pieces[me]):
                continue
            theirs = [0 if tile and self.paths[you][square] == tile else square for square in position.pieces[you]]
            capture = tuple(theirs) != position.pieces[you]
            if capture and tile in self.safe:
                continue
            again = (tile in self.rosettes and self.variant.rosette_rolls) or (capture and self.variant.capture_rolls)
            mine = [*position.pieces[me], dst]
            mine.remove(src)
            again = again or (roll in self.variant.repeat_rolls and min(mine) < self.home)
            sides = (tuple(sorted(mine)), tuple(sorted(theirs)))
            found[src, dst, capture, again] = Position(sides[::-1] if me else sides, me if again else you)
        return found or {None: Position(position.pieces, you)}

    def hit_chance(self, position, side, square):
        hunting = Position(position.pieces, 1 - side)
        return sum(
            chance
            for roll, chance in self.odds.items()
            if any(square not in after.pieces[side] for after in self.moves(hunting, roll).values())
        )

    def perft(self, position, depth):
        if depth == 0 or self.winner(position) is not None:
            return 1
        return sum(self.perft(after, depth - 1) for roll in self.odds for after in self.moves(position, roll).values())

    def before_roll(self, position, depth, evaluate):
        """The mover's chance. `evaluate` takes a `ur.State`."""
        if self.winner(position) is not None:
            return float(self.winner(position) == position.turn)
        if depth == 0:
            return evaluate(self.state(position))
        return sum(
            chance * max(self.move_values(position, roll, depth, evaluate)) for roll, chance in self.odds.items()
        )

    def move_values(self, position, roll, depth, evaluate):
        values = []
        for after in self.moves(position, roll).values():
            value = self.before_roll(after, depth - 1, evaluate)
            values.append(value if after.turn == position.turn else 1 - value)
        return values


@functools.cache
def exact_chances(variant):
    """The chance of the side about to roll in every `ur.State` that a game can reach, by value iteration."""
    rules = Rules(ur.Variant.named(variant))
    positions, numbers, successors, keeps_turn, firsts = [rules.start()], {rules.start(): 0}, [], [], []
    for position in positions:
        for roll in rules.odds:
            firsts.append(len(successors))
            # A finished game leads to itself, and so keeps its value.
            for after in rules.moves(position, roll).values() if rules.winner(position) is None else [position]:
                if after not in numbers:
                    numbers[after] = len(positions)
                    positions.append(after)
                successors.append(numbers[after])
                keeps_turn.append(after.turn == position.turn)
    successors, keeps_turn, firsts, odds = map(np.array, (successors, keeps_turn, firsts, [*rules.odds.values()]))
    chances, change = np.array([float(rules.winner(position) == position.turn) for position in positions]), 1
    while change > 1e-14:
        values = np.where(keeps_turn, chances[successors], 1 - chances[successors])
        updated = np.maximum.reduceat(values, firsts).reshape(-1, len(odds)) @ odds
        chances, change = updated, np.abs(updated - chances).max()
    found = zip(positions, chances.tolist(), strict=True)
    return {rules.state(position): chance for position, chance in found if rules.winner(position) is None}


def random_variant(rng, **fixed):
    """Any rules at all. About half are house rules in each of several ways."""
    path, exact_exit = fixed.pop("path", None) or rng.choice(list(LIGHT_PATHS)), rng.random() < 0.5
    weights = [rng.choice([0, 1, 2, 5, 36]) for _ in range(rng.randint(2, 7))]
    weights[1 if exact_exit else -1] += 1
    squares = range(1, len(LIGHT_PATHS[path].split()) + 1)
    settings = {
        "exact_exit": exact_exit,
        "pieces": rng.randint(1, 7),
        "dice": rng.choice([*ODDS, *list(ODDS)[:2], weights, weights, weights]),
        **{option: rng.random() < 0.5 for option in ("safe_rosettes", "rosette_rolls", "capture_rolls")},
        **({"rosettes": rng.sample(squares, rng.randint(0, 5))} if rng.random() < 0.5 else {}),
    }
    variant = ur.Variant(path=path, **settings | fixed)
    rolls = variant.entry_rolls
    more = {
        "safe_squares": rng.sample(squares, rng.randint(1, 4)),
        "entry_rolls": rng.sample(rolls, rng.randint(1, len(rolls))),
        "repeat_rolls": rng.sample(rolls, min(len(rolls), rng.randint(1, 3))),
    }
    return variant.replace(**{name: value for name, value in more.items() if rng.random() < 0.4} | fixed)


def random_states(variant, games, seed, max_plies=600):
    """Every state, with its roll, of some games of random moves."""
    rng, dice = random.Random(seed), ur.Dice(variant, seed)
    for _ in range(games):
        state = ur.State(variant)
        for _ in range(max_plies):
            if state.winner is not None:
                break
            state = state.with_roll(dice.roll())
            yield state
            state = state.play(rng.choice(state.legal_moves()))


def decisions(variant, count, seed):
    """States with a real choice, from all stages of the game."""
    states = [state for state in random_states(variant, 2 + count // 10, seed) if len(state.legal_moves()) > 1]
    return random.Random(seed).sample(states, min(count, len(states)))


def colours_swapped(state):
    light, dark = state.pieces(ur.DARK), state.pieces(ur.LIGHT)
    return ur.State(state.variant, light=light, dark=dark, turn=state.turn.other, roll=state.roll)
