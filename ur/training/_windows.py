"""The windows that a new network gets, for each path. A file holds its own, so these are free to change."""

from ..rules import Variant

_MINE, _THEIRS = "A4 A3 A2 A1", "C4 C3 C2 C1"
_COUNTS = "waiting their_waiting home their_home"
_ENTRIES = f"{_MINE} B1 B2 B3 B4 can_enter", f"{_THEIRS} B1 B2 B3 B4 their_can_enter"


def _long_lane(lane: str) -> tuple[str, ...]:
    tiles = lane.split()
    overlapping = tiles[:7], tiles[3:9], tiles[5:]
    return *map(" ".join, overlapping), *_ENTRIES, f"{_MINE} {_THEIRS}", _COUNTS


# Where a path comes back over the lane, a tile has five states and windows must be narrower.
_CROSSING = (
    f"{_MINE} B1 B2 can_enter",
    f"{_THEIRS} B1 B2 their_can_enter",
    "B1 B2 B3 B4 B5",
    "B3 B4 B5 B6 B7",
    "B5 B6 B7 A7 C7",
    "B7 A7 A8 B8 C8 C7",
    _COUNTS,
)

_LAYOUTS = {
    "bell": (
        "B1 B2 B3 B4 B5 B6 B7 B8",
        *_ENTRIES,
        "B5 B6 B7 B8 A8 A7 C8 C7",
        f"{_MINE} A8 A7 home",
        f"{_THEIRS} C8 C7 their_home",
        _COUNTS,
    ),
    "masters": _long_lane("B1 B2 B3 B4 B5 B6 B7 C7 A7 C8 A8 B8"),
    "aseb": _long_lane("B1 B2 B3 B4 B5 B6 B7 B8 B9 B10 B11 B12"),
    "skiriuk": _CROSSING,
    "murray": _CROSSING,
}


def windows_for(variant: Variant) -> tuple[str, ...]:
    """Each window's parts, with spaces between them."""
    return _LAYOUTS[variant.path]
