"""Variants, states and moves as every JSON output gives them."""

from typing import Any

from .side import Side
from .state import Move, State
from .variant import SETTINGS, Variant

Json = dict[str, Any]


def state_json(state: State) -> Json:
    """A position, with each side's pieces."""
    sides = {
        str(side): {"squares": state.squares(side), "waiting": state.waiting(side), "home": state.home(side)}
        for side in Side
    }
    return {
        "position": state.notation(),
        "variant": state.variant.name,
        "turn": str(state.turn),
        "roll": state.roll,
        "winner": state.winner and str(state.winner),
        **sides,
    }


def variant_json(variant: Variant) -> Json:
    """The settings, and what follows from them."""
    facts = {field: getattr(variant, field) for field in ("name", *SETTINGS, "length", "rosettes", "roll_chances")}
    tiles = {str(side): [variant.tile(side, square) for square in range(1, variant.length + 1)] for side in Side}
    return {**facts, "tiles": tiles, "start": State(variant).notation()}


def move_json(move: Move) -> Json:
    """A move, as text and in its parts."""
    return {"move": str(move), "src": move.src, "dst": move.dst, "capture": move.capture, "extra_roll": move.extra_roll}
