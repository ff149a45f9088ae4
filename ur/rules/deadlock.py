"""Positions in which a game stands still for good."""

from .side import DARK, LIGHT, Side
from .state import PASS, State

DEADLOCK = "Neither side can ever move again."


def deadlocked(state: State) -> bool:
    """Whether every roll of both sides is a pass, as pieces on safe tiles can bring about."""
    turns = (State(state.variant, light=state.pieces(LIGHT), dark=state.pieces(DARK), turn=side) for side in Side)
    rolls = state.variant._rolls
    return not state.winner and all(turn.with_roll(roll).legal_moves() == (PASS,) for turn in turns for roll in rolls)
