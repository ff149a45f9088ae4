"""The network's windows: the parts of a position that together pick one row of weights, or the head.

A part is a tile, as the side about to roll sees it when it is light, or one of `COUNTS`. With "my_" or "their_" in
front, a tile shows that side's pieces alone. The parts of a window are the digits of its row number, so that number is
a sum of one share for each piece.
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


class Layout(NamedTuple):
    """How positions pick their weights. The windows' rows lie one window after another."""

    starts: list[int]
    """Each window's first row, and last the number of rows."""
    heads: int
    shares: list[list[Shares]]
    """By window and last for the head; then for the side about to roll and for the other."""


def layout(variant: Variant, windows: Sequence[str], head: str) -> Layout:
    """Any valid position's row lies within its window's. Spaces separate a window's parts."""
    starts, shares = _numbered(variant, windows)
    (_, heads), head_shares = _numbered(variant, [head])
    return Layout(starts, heads, shares + head_shares)


def _numbered(variant: Variant, windows: Sequence[str]) -> tuple[list[int], list[list[Shares]]]:
    places: dict[str, list[tuple[int, int]]] = {}
    for owner, (side, whose) in enumerate(zip(Side, ("my_", "their_"), strict=True)):
        for square in range(1, variant.length + 1):
            for prefix in ("", whose):
                places.setdefault(prefix + variant.tile(side, square), []).append((owner, square))
    starts, shares = [0], []
    for window in windows:
        sides = [Shares([0] * (variant.length + 1), [0] * (MAX_PIECES + 1)) for _ in Side]
        sides[0].tray[:] = [starts[-1]] * (MAX_PIECES + 1)
        stride = 1
        for part in window.split():
            if part in places:
                for digit, (owner, square) in enumerate(places[part], 1):
                    sides[owner].squares[square] += digit * stride
                stride *= len(places[part]) + 1
            elif (count := part.removeprefix("their_")) in COUNTS:
                stride *= _add_count(sides[count != part], count, variant.pieces, stride)
            else:
                raise UrError(f"{shown(part)} is no part of a position of {variant}")
            if starts[-1] + stride > MAX_ROWS:
                raise UrError(f"the windows have more than {MAX_ROWS} rows")
        starts.append(starts[-1] + stride)
        shares.append(sides)
    return starts, shares


def _add_count(shares: Shares, count: str, pieces: int, stride: int) -> int:
    """Makes `count` the digit of this stride, and gives the number of its values."""
    for waiting in range(pieces + 1):
        shares.tray[waiting] += stride * {"waiting": waiting, "home": pieces - waiting, "can_enter": waiting > 0}[count]
    if count == "home":
        shares.squares[:] = [share - stride for share in shares.squares]
    return 2 if count == "can_enter" else pieces + 1
