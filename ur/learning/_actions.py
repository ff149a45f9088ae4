"""Between moves and action numbers, one at a time."""

from typing import SupportsIndex

from ..errors import IllegalMoveError, UrError
from ..rules import PASS, Move, State, Variant, as_decision
from ..support.checks import integer, shown


def action_of(move: Move, variant: Variant | str) -> int:
    """Return the action number of a move: its source square (0 enters a piece), or the path's length plus 1 to pass.

    Parameters
    ----------
    move : Move
    variant : Variant or str

    Examples
    --------
    >>> ur.learning.action_of(ur.Move(2, 5), "finkel"), ur.learning.action_of(ur.PASS, "finkel")
    (2, 15)
    """
    if not isinstance(move, Move):
        raise UrError(f"expected a Move, not {shown(move)}")
    variant = Variant.named(variant)
    return variant.length + 1 if move == PASS else integer(move.src, "a source square on this path", 0, variant.length)


def move_of(state: State, action: SupportsIndex) -> Move:
    """Return the legal move that has an action number.

    Parameters
    ----------
    state : State
        With its roll.
    action : int

    Raises
    ------
    IllegalMoveError
        If no legal move has that number. The message lists those that do.

    Examples
    --------
    >>> ur.learning.move_of(ur.State(light=[2, 6], dark=[7], roll=1), 6)
    ur.Move(6, 7, capture=True)
    """
    state, action = as_decision(state), integer(action, "an action")
    legal = {action_of(move, state.variant): move for move in state.legal_moves()}
    if action not in legal:
        choices = ", ".join(f"{number} ({move})" for number, move in legal.items())
        raise IllegalMoveError(f"action {shown(action)} is illegal in '{state.notation()}': choose from {choices}")
    return legal[action]
