"""A game as it is played: its record, with dice, and with files to keep it in."""

import copy
from collections.abc import Mapping
from typing import Any, SupportsIndex

from ..rules import DARK, LIGHT, Dice, State, Variant
from ..support.checks import checked_text
from ..support.files import StrPath
from ..support.naming import public
from . import formats
from .formats import plain
from .record import Record


@public()
class Game(Record):
    """A game with its history: the rules, the first position, the players, and every roll and move.

    Games are equal when their records are. The dice deal one roll to each ply, so a copy or a pickle rolls the same,
    and undoing never changes the rolls to come.

    Parameters
    ----------
    variant : Variant or str, optional
        By default that of `start`, or else Finkel's rules.
    seed : int, optional
        With one, the dice roll the same on every machine.
    start : State or str, optional
        The first position or its notation, if it is not the usual one.
    light, dark : str, optional
        The players' names.
    tags : dict of str, optional
        Any other facts, as text.

    Examples
    --------
    >>> game = ur.Game("quick", seed=1)
    >>> while not game.over:
    ...     roll = game.roll()
    ...     ply = game.play(game.state.legal_moves()[-1])
    >>> game
    <ur.Game of quick, ... plies, ... won>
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
        """Throws the dice, or takes the `value` that real ones gave, and returns the roll.

        Raises
        ------
        UrError
            If these dice cannot give `value`, a roll still awaits its move, or the game is over.

        Examples
        --------
        >>> ur.Game(seed=1).roll(), ur.Game().roll(4)
        (2, 4)
        """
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
        """The game in the file at `path`. The other arguments are those of `loads`.

        Examples
        --------
        >>> ur.Game("quick").save("game.ur")
        >>> ur.Game.load("game.ur")
        <ur.Game of quick, 0 plies, unfinished>
        """
        return continued(formats.load(path, variant, start), seed)

    @staticmethod
    def loads(
        text: str | bytes,
        variant: Variant | str | None = None,
        *,
        start: State | str | None = None,
        seed: int | None = None,
    ) -> "Game":
        """The game in a record: ours, or RoyalUr's JSON or RGN, told apart by content. Every move is checked.

        Parameters
        ----------
        text : str or bytes
            At most 10 MB.
        variant : Variant or str, optional
        start : State or str, optional
            These two supply what RGN leaves out. A record that says otherwise is refused.
        seed : int, optional
            A record does not hold the dice. They go on as those of a game that began with this seed, or are fresh.

        Raises
        ------
        NotationError, IllegalMoveError
            For text that cannot be read, and a move that cannot be played. The message gives the line or the ply.

        Examples
        --------
        >>> ur.Game.loads("ur record 1\\nvariant: blitz\\n2 0-2\\n3 0-3\\n")
        <ur.Game of blitz, 2 plies, unfinished>
        """
        return continued(formats.loads(text, variant, start), seed)

    def dumps(self, format: str = "ur") -> str:
        """The record as text. `format` is `ur`, or RoyalUr's `json` or `rgn`.

        Raises
        ------
        UrError
            If the format cannot hold this game's rules.

        Examples
        --------
        >>> ur.Game("quick", light="easy").dumps().splitlines()[:3]
        ['ur record 1', 'variant: quick', 'Light: easy']
        """
        return formats.dumps(self, format)

    def save(self, path: StrPath, format: str | None = None) -> None:
        """Writes the record atomically. A `.json` or `.rgn` suffix picks that format, unless `format` is given.

        A suffix that means something else, such as `.csv`, is refused.

        Examples
        --------
        >>> ur.Game().save("game.json")
        """
        formats.save(self, path, format)

    def copy(self) -> "Game":
        """An independent game with the same history, whose dice will roll the same.

        Examples
        --------
        >>> game = ur.Game()
        >>> game.copy().roll() == game.roll()
        True
        """
        twin = object.__new__(type(self))
        vars(twin).update({field: copy.copy(value) for field, value in vars(self).items()})
        return twin

    __copy__ = copy

    def __getstate__(self) -> tuple[Any, ...]:
        """A pickle holds the record, which every later release can read."""
        return plain.write(self), self._dice, self._dealt, self._extras

    def __setstate__(self, saved: tuple[Any, ...]) -> None:
        vars(self).update(vars(plain.read(saved[0], None, None, None)))
        vars(self).update(zip(("_dice", "_dealt", "_extras"), saved[1:], strict=False))  # Old pickles lack the last.

    def __repr__(self) -> str:
        return f"<ur.Game of {self.variant}, {len(self._plies)} plies, {self.result}>"


def continued(record: Record, seed: int | None) -> Game:
    """The game that goes on from `record`."""
    game = Game(record.variant, seed=seed)
    vars(game).update(vars(record))
    return game
