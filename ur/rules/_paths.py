"""The boards, the five paths over them and the two kinds of dice, as data."""

import math
from typing import NamedTuple


class Path(NamedTuple):
    """Light's route. Dark's is the same with columns A and C exchanged."""

    board: str
    tiles: tuple[str, ...]  # The tile of square 1, 2, ...
    exit: str  # The cell off the board to which a piece is borne off.


ENTRY = "A5"  # The cell off the board from which light's pieces enter.

ROSETTES = {
    "standard": frozenset({"A1", "C1", "B4", "A7", "C7"}),
    "aseb": frozenset({"A1", "C1", "B4", "B8", "B12"}),
}

_OUT = ("A4", "A3", "A2", "A1", "B1", "B2", "B3", "B4", "B5", "B6", "B7")
_LOOP = ("C7", "C8", "B8", "A8", "A7")
_BACK = ("B7", "B6", "B5", "B4", "B3", "B2", "B1")

PATHS = {
    "bell": Path("standard", (*_OUT, "B8", "A8", "A7"), "A6"),
    "masters": Path("standard", (*_OUT, *_LOOP), "A6"),
    "skiriuk": Path("standard", (*_OUT, *_LOOP, *_BACK), "B0"),
    "murray": Path("standard", (*_OUT, *_LOOP, *_BACK, "C1", "C2", "C3", "C4"), "C5"),
    "aseb": Path("aseb", (*_OUT, "B8", "B9", "B10", "B11", "B12"), "A12"),
}

# The roll for each number of marked tips. Each die shows one half the time.
DICE = {
    "four-binary": (0, 1, 2, 3, 4),
    "three-binary-0-max": (4, 1, 2, 3),
}


def odds_of(dice: str) -> tuple[int, ...]:
    """The odds of rolling 0 to 4, in sixteenths."""
    thrown = len(DICE[dice]) - 1
    ways = {roll: math.comb(thrown, tips) for tips, roll in enumerate(DICE[dice])}
    return tuple(ways.get(roll, 0) * 16 // 2**thrown for roll in range(5))


def mirrored(tile: str) -> str:
    """The tile that is to dark what `tile` is to light."""
    return {"A": "C", "B": "B", "C": "A"}[tile[0]] + tile[1:]
