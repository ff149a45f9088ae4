"""Setting up house rules, and a position for analysis. An edit keeps whatever it does not have to change."""

import contextlib

from ..errors import UrError
from ..rules import DARK, LIGHT, MAX_PIECES, Side, State, Variant
from ..rules.settings import SETTINGS, ConflictError
from . import views
from .message import Json, Message


def house_rules(message: Message) -> Variant:
    """The `variant` that the form spells. Advice on a refusal names the form's own controls."""
    try:
        return message.variant()
    except ConflictError as error:
        problem, switch = error.args
        raise UrError(f"{problem}: switch off “{SETTINGS[switch].label}”") from None


def arrange(message: Message) -> Json:
    """A position from the squares of its pieces. Those that are not listed wait."""
    light, dark = (message.list(str(side), MAX_PIECES + 1) for side in (LIGHT, DARK))
    state = State(message.variant(), light=light, dark=dark, turn=message.side("turn"))
    rolled = message.has("roll") and state.winner is None
    return views.view(state.with_roll(message.integer("roll")) if rolled else state)


def transfer(message: Message) -> Json:
    """The position under other rules, with as many of its pieces as fit, and the number of those `left_out`."""
    old, variant = message.position(), message.variant()
    state = State(variant, turn=old.turn)
    for side in Side:
        squares = [square for square in old.squares(side) if square <= variant.length]
        for square in squares + [variant.length + 1] * old.home(side):
            state = _with_piece(state, side, square) or state
    with contextlib.suppress(UrError):
        state = state if old.roll is None else state.with_roll(old.roll)
    return {**views.view(state), "left_out": _entered(old) - _entered(state)}


def _entered(state: State) -> int:
    return sum(state.variant.pieces - state.waiting(side) for side in Side)


def _with_piece(state: State, side: Side, square: int) -> State | None:
    """None if the rules leave no room for it, or it would end the game."""
    pieces = {each: list(filter(None, state.pieces(each))) for each in Side}
    pieces[side].append(square)
    try:
        placed = State(state.variant, light=pieces[LIGHT], dark=pieces[DARK], turn=state.turn)
    except UrError:
        return None
    return None if placed.winner else placed
