"""Checking the rolls in the record of an online game."""

from .._checks import shown
from ..errors import UrError
from ..games.game import Game
from ..state import State
from . import _fair
from ._fair import Throw


def verify(game: Game) -> int:
    """The number of rolls in `game`, each of which follows from its commitments and secrets. Else a `UrError`."""
    tags = {name.lower(): " ".join(value.lower().split()) for name, value in game.tags.items()}
    scheme, game_id = tags.get(_fair.SCHEME_TAG.lower()), tags.get(_fair.GAME_TAG.lower())
    if scheme is None or game_id is None:
        missing = _fair.GAME_TAG if scheme else _fair.SCHEME_TAG
        raise UrError(f"this is not the record of an online game: it lacks the tag {missing}")
    if scheme != _fair.SCHEME:
        raise UrError(f"the dice were thrown by {shown(scheme)}, and this release checks only {_fair.SCHEME!r}")

    link = _fair.first_link(game_id, game.start)
    for number, ply in enumerate(game.plies, 1):
        _check(number, ply.state, ply.note, link)
        link = _fair.next_link(link, ply.state.roll, ply.move)
    if game.state.roll is not None or game.note:
        _check(len(game.plies) + 1, game.state, game.note, link)
    return len(game.plies) + (game.state.roll is not None)


def _check(number: int, state: State, note: str, link: str) -> None:
    try:
        throw = Throw.from_note(note)
        if liar := throw.liar(link):
            raise UrError(f"{liar}'s secret does not match {liar}'s commitment to this game and these moves")
        if state.roll is None:
            return
        if not throw.complete:
            raise UrError("it has a roll, but not both secrets")
        roll = _fair.roll_of(state.variant, throw.tips(state.variant, link))
        if roll != state.roll:
            raise UrError(f"the secrets give a roll of {roll}, but the record has {state.roll}")
    except UrError as error:
        raise UrError(f"ply {number}: {error}") from None
