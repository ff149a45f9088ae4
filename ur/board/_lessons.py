"""The moves that How to play draws. They are found by the rules themselves, so each is legal under any variant."""

import functools
from collections.abc import Iterator

from ..rules import DARK, LIGHT, Move, State, Variant
from . import views
from .message import Json


@functools.lru_cache(maxsize=256)
def lessons(variant: Variant) -> dict[str, Json]:
    """Light's move for each of `rosette`, `capture` and `home` that can happen, with the `pieces` before it."""
    found: dict[str, Json] = {}
    for state, move in _lone_moves(variant):
        if move.capture:
            kind = "capture"
        elif move.dst > variant.length:
            kind = "home"
        elif move.dst in variant.rosettes:
            kind = "rosette"
        else:
            continue
        if kind not in found:
            found[kind] = {**views.ply(state, move), "pieces": views.view(state)["pieces"]}
    return found


def _lone_moves(variant: Variant) -> Iterator[tuple[State, Move]]:
    """The moves of one piece on the board, onto an empty square and onto a rival. The likeliest roll comes first."""
    chances, squares = variant._rolls, range(1, variant.length + 1)
    rivals = {variant.tile(DARK, square): square for square in squares}
    for roll in sorted(filter(None, chances), key=lambda roll: (-chances[roll], abs(roll - 2))):
        for src in squares:
            states = [State(variant, light=[src], roll=roll)]
            target = variant.tile(LIGHT, src + roll) if src + roll in squares else None
            if target in rivals and target != variant.tile(LIGHT, src):
                states.append(State(variant, light=[src], dark=[rivals[target]], roll=roll))
            yield from ((state, move) for state in states for move in state.legal_moves() if move.src == src)
