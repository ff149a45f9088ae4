"""A game as it is played: its record, with dice, and with files to keep it in."""

import copy
from collections.abc import Mapping
from typing import SupportsIndex

from ..rules import DARK, LIGHT, Dice, State, Variant
from ..support.checks import checked_text
from ..support.files import StrPath
from ..support.naming import public
from . import formats
from .formats import plain
from .record import Record


@public()
class Game(Record):
    """A game under `variant` (Finkel's by default), from the usual start or the position `start`.

    `light` and `dark` are the players' names, and `tags` any other facts, as text. The dice deal one roll to each ply,
    so a copy rolls the same, and so does a ply that is taken back. With a `seed` they roll the same on every machine.
    """

    def __init__(
        self,
        variant: Variant | str | None = None,
        *,
        seed: int | None = None,
        start: State | str | None = None,
        light: str = "",
        dark: str = "",
        tags: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(variant, start=start, tags=tags)
        self._dice = Dice(self.variant, seed)
        self._dealt: list[int] = []
        names = {LIGHT: light, DARK: dark}
        self.tags.update({str(side): name for side, name in names.items() if checked_text(name, f"{side}'s name")})

    def roll(self, value: SupportsIndex | None = None) -> int:
        """Throws the dice, or takes the `value` that real ones gave, and returns the roll."""
        while value is None and len(self._dealt) <= len(self._plies):
            self._dealt.append(self._dice.roll())
        return super().roll(self._dealt[len(self._plies)] if value is None else value)

    @staticmethod
    def load(
        path: StrPath,
        variant: Variant | str | None = None,
        *,
        start: State | str | None = None,
        seed: int | None = None,
    ) -> "Game":
        """The game in the file at `path`. Otherwise as `loads`."""
        return continued(formats.load(path, variant, start), seed)

    @staticmethod
    def loads(
        text: str | bytes,
        variant: Variant | str | None = None,
        *,
        start: State | str | None = None,
        seed: int | None = None,
    ) -> "Game":
        """The game in a record: ours, or RoyalUr's JSON or RGN. Every move is replayed and checked.

        `variant` and `start` supply what RGN leaves out. A record that says otherwise is refused. With a `seed`, the
        dice go on as those of a game that began with it.
        """
        return continued(formats.loads(text, variant, start), seed)

    def dumps(self, format: str = "ur") -> str:
        """The record as text. `format` is `ur`, or RoyalUr's `json` or `rgn`."""
        return formats.dumps(self, format)

    def save(self, path: StrPath, format: str | None = None) -> None:
        """Writes the record atomically. A `.json` or `.rgn` suffix picks that format, unless `format` is given."""
        formats.save(self, path, format)

    def copy(self) -> "Game":
        """An independent game with the same history, whose dice will roll the same."""
        twin = object.__new__(type(self))
        vars(twin).update({field: copy.copy(value) for field, value in vars(self).items()})
        return twin

    __copy__ = copy

    def __getstate__(self) -> tuple[str, Dice, list[int]]:
        """A pickle holds the record, which every later release can read."""
        return plain.write(self), self._dice, self._dealt

    def __setstate__(self, saved: tuple[str, Dice, list[int]]) -> None:
        vars(self).update(vars(plain.read(saved[0], None, None, None)), _dice=saved[1], _dealt=saved[2])

    def __repr__(self) -> str:
        return f"<ur.Game of {self.variant}, {len(self._plies)} plies, {self.result}>"


def continued(record: Record, seed: int | None) -> Game:
    """The game that goes on from `record`."""
    game = Game(record.variant, seed=seed)
    vars(game).update(vars(record))
    return game
