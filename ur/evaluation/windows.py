"""The network's windows: the parts of a position that together pick one row of weights.

A part is a tile, as the side about to roll sees it when it is light, or one of `COUNTS`. The parts of a window are the
digits of its row number, so that number is a sum of one share for each piece.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ..errors import UrError
from ..rules import MAX_PIECES, Side, Variant
from ..support.checks import shown

WINDOWS = 7
MAX_ROWS = 1 << 16
COUNTS = ("waiting", "home", "can_enter")  # for the opponent, with "their_" in front


class Shares(NamedTuple):
    """What one side adds to a window's row number."""

    squares: list[int]
    """For a piece on each square, from 1 at index 1."""
    tray: list[int]
    """For each number of pieces waiting."""


class RowNumbering(NamedTuple):
    """The rows of all the windows, one window after another."""

    starts: list[int]
    """Each window's first row, and last the number of rows."""
    shares: list[list[Shares]]
    """By window, for the side about to roll and for the other."""


def numbering(variant: Variant, windows: Sequence[Sequence[str]]) -> RowNumbering:
    """How positions pick their rows. Any valid position's row lies within its window's."""
    places: dict[str, list[tuple[int, int]]] = {}
    for owner, side in enumerate(Side):
        for square in range(1, variant.length + 1):
            places.setdefault(variant.tile(side, square), []).append((owner, square))
    found = RowNumbering([0], [])
    for window in windows:
        sides = [Shares([0] * (variant.length + 1), [0] * (MAX_PIECES + 1)) for _ in Side]
        sides[0].tray[:] = [found.starts[-1]] * (MAX_PIECES + 1)
        stride = 1
        for part in window:
            if part in places:
                for digit, (owner, square) in enumerate(places[part], 1):
                    sides[owner].squares[square] += digit * stride
                stride *= len(places[part]) + 1
            elif (count := part.removeprefix("their_")) in COUNTS:
                stride *= _add_count(sides[count != part], count, variant.pieces, stride)
            else:
                raise UrError(f"{shown(part)} is no part of a position of {variant}")
            if found.starts[-1] + stride > MAX_ROWS:
                raise UrError(f"the windows have more than {MAX_ROWS} rows")
        found.starts.append(found.starts[-1] + stride)
        found.shares.append(sides)
    return found


def _add_count(shares: Shares, count: str, pieces: int, stride: int) -> int:
    """Makes `count` the digit of this stride, and gives the number of its values."""
    for waiting in range(pieces + 1):
        shares.tray[waiting] += stride * {"waiting": waiting, "home": pieces - waiting, "can_enter": waiting > 0}[count]
    if count == "home":
        shares.squares[:] = [share - stride for share in shares.squares]
    return 2 if count == "can_enter" else pieces + 1
