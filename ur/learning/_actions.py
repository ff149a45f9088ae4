"""Between moves and action numbers, one at a time."""

from typing import SupportsIndex

from ..errors import IllegalMoveError, UrError
from ..rules import PASS, Move, State, Variant, as_decision
from ..support.checks import integer, shown


def action_of(move: Move, variant: Variant | str) -> int:
    """The action number of `move`: its source square (0 enters a piece), or the path's length plus one for a pass."""
    if not isinstance(move, Move):
        raise UrError(f"expected a Move, not {shown(move)}")
    variant = Variant.named(variant)
    return variant.length + 1 if move == PASS else integer(move.src, "a source square on this path", 0, variant.length)


def move_of(state: State, action: SupportsIndex) -> Move:
    """The legal move with the number `action`, in a state that has its roll."""
    state, action = as_decision(state), integer(action, "an action")
    legal = {action_of(move, state.variant): move for move in state.legal_moves()}
    if action not in legal:
        choices = ", ".join(f"{number} ({move})" for number, move in legal.items())
        raise IllegalMoveError(f"action {shown(action)} is illegal in '{state.notation()}': choose from {choices}")
    return legal[action]
