"""The windows that a new network gets, for each path. A file holds its own, so these are free to change."""

from ..rules import Variant

HEAD = "home their_home"

_MINE, _THEIRS = "A4 A3 A2 A1", "C4 C3 C2 C1"
_COUNTS = "waiting their_waiting home their_home"
_ENTRIES = f"{_MINE} B1 B2 B3 B4 can_enter", f"{_THEIRS} B1 B2 B3 B4 their_can_enter"
_BOTH_ENTRIES = f"{_MINE} {_THEIRS} can_enter their_can_enter"


def _long_lane(lane: str, middle: slice) -> tuple[str, ...]:
    tiles = lane.split()
    overlapping = tiles[:7], tiles[middle], tiles[5:]
    return *map(" ".join, overlapping), *_ENTRIES, _COUNTS, _BOTH_ENTRIES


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
        f"{_BOTH_ENTRIES} B1 B2",
        "B4 B5 B6 B7 B8 A8 A7 C8 C7",
        "my_B3 my_B4 my_B5 my_B6 my_B7 my_B8 A8 A7 home",
        "their_B3 their_B4 their_B5 their_B6 their_B7 their_B8 C8 C7 their_home",
    ),
    "masters": _long_lane("B1 B2 B3 B4 B5 B6 B7 C7 A7 C8 A8 B8", slice(3, 9)),
    "aseb": _long_lane("B1 B2 B3 B4 B5 B6 B7 B8 B9 B10 B11 B12", slice(3, 10)),
    "skiriuk": _CROSSING,
    "murray": _CROSSING,
}


def windows_for(variant: Variant) -> tuple[str, ...]:
    """Each window's parts, with spaces between them. The last is small, since all its rows start with weights."""
    return _LAYOUTS[variant.path]
