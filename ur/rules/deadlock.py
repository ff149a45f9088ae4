"""Positions in which a game stands still for good."""

from .side import Side
from .state import PASS, State

DEADLOCK = "Neither side can ever move again."


def deadlocked(state: State) -> bool:
    """Whether every roll of both sides is a pass, as pieces on safe tiles can bring about."""
    turns, rolls = map(state._with_turn, Side), state.variant._rolls
    return not state.winner and all(turn.with_roll(roll).legal_moves() == (PASS,) for turn in turns for roll in rolls)
