"""Games with their history, the files that hold them, and the proof of an online game's dice."""

from .game import Game
from .record import Ending, Ply, Tags, read_position

__all__ = ["Ending", "Game", "Ply", "Tags", "read_position"]
