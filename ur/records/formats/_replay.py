"""What every reader does as it replays a record, so that the same fault gets the same message in each format."""

import re
from collections.abc import Iterator
from typing import SupportsIndex, TypeVar

from ...errors import IllegalMoveError, NotationError, UrError
from ...rules import LIGHT, Move, Side, State, Variant
from ...support.checks import shown
from ..record import Ply, Record, starting_state, tag_name

_Fact = TypeVar("_Fact", Variant, State)

_PAST = {"wins": "won", "resigns": "resigned", "forfeits": "forfeited", "abandons": "abandoned"}


class TooLongError(NotationError):
    """The record has more plies than its reader will take."""


class _Limited(Record):
    """A record that refuses to grow past `most` plies, so that reading a long one stops early."""

    def __init__(self, variant: Variant | None, start: State | None, tags: dict[str, str], most: int) -> None:
        super().__init__(variant, start=start, tags=tags)
        self.most = most

    def play(self, move: Move | str | SupportsIndex) -> Ply:
        ply = super().play(move)
        if len(self._plies) > self.most:
            raise TooLongError(f"the record has more than {self.most} plies")
        return ply


def lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not empty, stripped, with their numbers."""
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if line := line.strip():
            yield number, line


def located(error: UrError, where: str) -> UrError:
    """The same kind of error, saying where it arose."""
    return type(error)(f"{where}: {error}")


def agreed(written: _Fact | None, given: _Fact | None) -> _Fact | None:
    """The rules or the start, from the record or from the caller. If both give it, they must agree."""
    if written is not None and given is not None and written != given:
        if isinstance(written, State):
            raise UrError(f"the record starts from {written.notation()}, not from {given.notation()}")
        raise UrError(f"the record's rules are {written}, not {given}")
    return given if written is None else written


def begin(
    variant: Variant | None,
    start: State | None,
    tags: dict[str, str],
    rules: Variant | None,
    first: State | None,
    most_plies: int | None,
) -> Record:
    """A new game from what the record says, checked against the caller's `rules` and `first` position."""
    if start is not None:
        variant = starting_state(variant, start).variant
        if start.roll is not None:
            raise NotationError("the starting position must be before its roll, which belongs to the first ply")
    variant, start = agreed(variant, rules), agreed(start, first)
    return Record(variant, start=start, tags=tags) if most_plies is None else _Limited(variant, start, tags, most_plies)


def add_tag(tags: dict[str, str], key: str, value: str) -> None:
    """Refuses a second value, which would hide the first."""
    key = tag_name(key)
    if key in tags:
        raise NotationError(f"the tag {shown(key)} is given twice; a file holds one game")
    tags[key] = value


def check_turn(game: Record, side: Side) -> None:
    """Refuses a ply that the record gives to the wrong side."""
    game._check_going()
    if side is not game.state.turn:
        why = ", after an extra roll" if game._plies and game._plies[-1].move.extra_roll else ""
        raise IllegalMoveError(f"it is {side.other}'s turn, not {side}'s{why}")


def set_result(game: Record, words: str, note: str = "") -> None:
    """Takes in a result as `Game.result` words it: an early ending stops the game, and any other must be true."""
    words = " ".join(_PAST.get(word, word) for word in words.lower().strip().rstrip(".!").split())
    early = re.fullmatch(r"(?:(light|dark) )?(resigned|forfeited|abandoned)", words)
    if early:
        game.end(early[2], early[1], note=note)
    elif not re.fullmatch(r"(light|dark) won|unfinished", words):
        raise NotationError(
            f"{shown(words)} is not a result: write 'light won', 'dark resigned', 'dark forfeited', 'abandoned' "
            "or 'unfinished'"
        )
    elif words != game.result:
        raise NotationError(f"the record says '{words}', but its moves give '{game.result}'")


def usual_start(game: Record, turn: Side = LIGHT) -> bool:
    """Whether the game began on an empty board with `turn` to roll."""
    return game.start == State(game.variant, turn=turn)
