"""A move with its value."""

from typing import NamedTuple

from .state import Move


class Choice(NamedTuple):
    """A legal move, and the chance that the side which makes it goes on to win."""

    move: Move
    win_chance: float
