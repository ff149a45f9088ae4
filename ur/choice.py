"""A move with its value."""

from typing import NamedTuple

from .state import Move


class Choice(NamedTuple):
    """A legal move, and the chance that the side which makes it goes on to win."""

    move: Move
    win_chance: float

    def _as_json(self) -> dict[str, object]:
        return {**move_json(self.move), "win_chance": self.win_chance}


def move_json(move: Move) -> dict[str, object]:
    """A move as every JSON output gives it."""
    return {"move": str(move), "src": move.src, "dst": move.dst, "capture": move.capture, "extra_roll": move.extra_roll}
