"""Checking the rolls in the record of an online game."""

from ..errors import UrError
from ..rules import State
from ..support.checks import shown
from . import fair_dice
from .fair_dice import Throw
from .game import Game


def verify(game: Game) -> int:
    """The number of rolls in `game`, each of which follows from its commitments and secrets. Else a `UrError`."""
    tags = {name.lower(): " ".join(value.lower().split()) for name, value in game.tags.items()}
    scheme, game_id = tags.get(fair_dice.SCHEME_TAG.lower()), tags.get(fair_dice.GAME_TAG.lower())
    if scheme is None or game_id is None:
        missing = fair_dice.GAME_TAG if scheme else fair_dice.SCHEME_TAG
        raise UrError(f"this is not the record of an online game: it lacks the tag {missing}")
    if scheme != fair_dice.SCHEME:
        raise UrError(f"the dice were thrown by {shown(scheme)}, and this release checks only {fair_dice.SCHEME!r}")

    link = fair_dice.first_link(game_id, game.start)
    for number, ply in enumerate(game.plies, 1):
        _check(number, ply.state, ply.note, link)
        link = fair_dice.next_link(link, ply.state.roll, ply.move)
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
        roll = throw.roll(state.variant, link)
        if roll != state.roll:
            raise UrError(f"the secrets give a roll of {roll}, but the record has {state.roll}")
    except UrError as error:
        raise UrError(f"ply {number}: {error}") from None
