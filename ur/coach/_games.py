"""Seeded games of the engine against itself, as a source of positions."""

from collections.abc import Callable, Iterator

from ..evaluation.choice import Choice
from ..rules import Dice, Move, State

_MAX_PLIES = 2000  # Under some house rules a game never ends.


def decisions(
    dice: Dice, rank: Callable[[State], list[Choice]], choose: Callable[[list[Choice]], Move]
) -> Iterator[tuple[State, list[Choice]]]:
    """Plays one game, and yields each position that has more than one move, with the moves as `rank` orders them."""
    state = State(dice.variant)
    for _ in range(_MAX_PLIES):
        state = state.with_roll(dice.roll())
        move, *others = state.legal_moves()
        if others:
            choices = rank(state)
            yield state, choices
            move = choose(choices)
        state = state.play(move)
        if state.winner:
            return
