"""A move with its value."""

from typing import NamedTuple

from ..rules import Move
from ..support.naming import public


@public()
class Choice(NamedTuple):
    """A legal move, and the chance that the side which makes it goes on to win.

    Attributes
    ----------
    move : Move
        The move, or `PASS`.
    win_chance : float
        The mover's chance after it, from 0 to 1.
    """

    move: Move
    win_chance: float

    def as_dict(self) -> dict[str, object]:
        """Return one flat dict, with the fields of `Move.as_dict` and `win_chance`."""
        return {**self.move.as_dict(), "win_chance": self.win_chance}
