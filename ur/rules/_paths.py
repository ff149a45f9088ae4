"""The boards and the five paths over them, as data."""

from collections.abc import Collection
from typing import NamedTuple


class Path(NamedTuple):
    """Light's route. Dark's is the same with columns A and C exchanged."""

    board: str
    tiles: tuple[str, ...]  # The tile of square 1, 2, ...
    exit: str  # The cell off the board to which a piece is borne off.


ENTRY = "A5"  # The cell off the board from which light's pieces enter.

_ROSETTES = {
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


def mirrored(tile: str) -> str:
    """The tile that is to dark what `tile` is to light."""
    return {"A": "C", "B": "B", "C": "A"}[tile[0]] + tile[1:]


def usual_rosettes(path: str) -> tuple[int, ...]:
    """The squares of `path` that lie on its board's own rosettes."""
    return _squares_on(path, _ROSETTES[PATHS[path].board])


def shared_squares(path: str) -> tuple[int, ...]:
    """The squares of `path` whose tiles both sides pass over."""
    tiles = PATHS[path].tiles
    return tuple(square for square, tile in enumerate(tiles, 1) if mirrored(tile) in tiles)


def same_tiles(path: str, squares: Collection[int]) -> tuple[int, ...]:
    """These squares of `path`, and any others that lie on their tiles or on the mirror images of those."""
    return _squares_on(path, [PATHS[path].tiles[square - 1] for square in squares])


def _squares_on(path: str, tiles: Collection[str]) -> tuple[int, ...]:
    return tuple(square for square, tile in enumerate(PATHS[path].tiles, 1) if tile in tiles or mirrored(tile) in tiles)
