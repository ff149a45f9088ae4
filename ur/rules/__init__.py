"""The rules of the game: variants, dice, positions, moves and their notation."""

from ._perft import perft
from .dice import Dice, seed_stream
from .settings import MAX_PIECES
from .side import DARK, LIGHT, Side, as_side
from .state import PASS, Move, State, as_decision, as_state, hit_chance
from .variant import Variant

__all__ = [
    "DARK",
    "LIGHT",
    "MAX_PIECES",
    "PASS",
    "Dice",
    "Move",
    "Side",
    "State",
    "Variant",
    "as_decision",
    "as_side",
    "as_state",
    "hit_chance",
    "perft",
    "seed_stream",
]
