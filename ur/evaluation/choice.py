"""A move with its value."""

from typing import NamedTuple

from ..rules import Move
from ..support.naming import public


@public()
class Choice(NamedTuple):
    """A legal move, and the chance that the side which makes it goes on to win."""

    move: Move
    win_chance: float

    def as_dict(self) -> dict[str, object]:
        """One flat dict, as JSON has it."""
        return {**self.move.as_dict(), "win_chance": self.win_chance}
