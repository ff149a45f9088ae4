"""The history of a game: every roll and move, who plays, and how it ended."""

from collections import UserDict
from collections.abc import Mapping
from typing import Any, NamedTuple, SupportsIndex

from ..errors import IllegalMoveError, MustRollError, UrError
from ..rules import Move, Side, State, Variant, as_side, as_state
from ..support.checks import checked_text, one_of, shown
from ..support.naming import public

_REASONS = ("resigned", "forfeited", "abandoned")


@public()
class Ply(NamedTuple):
    """One roll and the move made with it.

    Attributes
    ----------
    state : State
        The position before the move, with its roll.
    move : Move
        The move, which may be `PASS`.
    note : str
        Free text, which the record keeps.
    """

    state: State
    move: Move
    note: str = ""


@public()
class Ending(NamedTuple):
    """Why a game stopped before either side had every piece home.

    Attributes
    ----------
    reason : str
        `resigned`, `forfeited` or `abandoned`.
    loser : Side or None
        None for a game abandoned with no winner.
    note : str
        Free text, which the record keeps.
    """

    reason: str
    loser: Side | None
    note: str = ""

    def __str__(self) -> str:
        return self.reason if self.loser is None else f"{self.loser} {self.reason}"


def tag_name(key: str) -> str:
    """`key` as a record holds it: `Light` and `Dark`, the players' names, have one spelling."""
    return key.title() if key.lower() in ("light", "dark") else key


class Tags(UserDict[str, str]):
    """Refuses at once what no record could hold."""

    def __setitem__(self, key: str, value: str) -> None:
        key = checked_text(key, "a tag's name")
        self.data[tag_name(key)] = checked_text(value, f"the tag {shown(key)}")


class Record:
    """What happened in a game, which is all that a file holds. Every roll and move is checked as it is added."""

    def __init__(
        self,
        variant: Variant | str | None = None,
        *,
        start: State | str | None = None,
        tags: Mapping[str, str] | None = None,
    ) -> None:
        self._state = starting_state(variant, start)
        self._start = self._state.without_roll()
        self._plies: list[Ply] = []
        self._frozen: tuple[Ply, ...] | None = None
        self._note = ""
        self._ending: Ending | None = None
        if not isinstance(tags, Mapping | None):
            raise UrError(f"tags must be a dict of text, not {shown(tags)}")
        self._tags = Tags(tags)
        # What a file held beside the game, to be written again in the same format. Neither counts for equality.
        self._comments: list[tuple[str | int, str]] = []  # Each with its place: see `formats.plain`.
        self._extras: dict[tuple[int, str], dict[str, Any]] = {}  # Of RoyalUr's states, by plies before and type.

    @property
    def variant(self) -> Variant:
        """The rules."""
        return self._start.variant

    @property
    def start(self) -> State:
        """The first position, before its roll."""
        return self._start

    @property
    def state(self) -> State:
        """The position now, with the roll if the dice are thrown."""
        return self._state

    @property
    def plies(self) -> tuple[Ply, ...]:
        """Every move and pass so far. A roll that awaits its move is in `state`."""
        if self._frozen is None:
            self._frozen = tuple(self._plies)
        return self._frozen

    @property
    def tags(self) -> UserDict[str, str]:
        """Free facts about the game, to read and change like a dict. `Light` and `Dark` are the players' names."""
        return self._tags

    @property
    def note(self) -> str:
        """The note on the ply in progress. It is saved with the game, and `play` hands it to the ply."""
        return self._note

    @note.setter
    def note(self, text: str) -> None:
        self._check_going()
        self._note = checked_text(text, "a note")

    @property
    def ending(self) -> Ending | None:
        """Why the game stopped early, or None if it did not."""
        return self._ending

    @property
    def over(self) -> bool:
        """Whether the game has been won or stopped."""
        return self._ending is not None or self._state.winner is not None

    @property
    def winner(self) -> Side | None:
        """The side that won, on the board or because the other gave up. None if neither has."""
        if self._ending is None:
            return self._state.winner
        return None if self._ending.loser is None else self._ending.loser.other

    @property
    def result(self) -> str:
        """The outcome in words: `light won`, `dark resigned`, `abandoned`, `unfinished` and so on."""
        return str(self._ending) if self._ending else f"{self.winner} won" if self.over else "unfinished"

    def name(self, side: Side | str) -> str:
        """The name of `side`'s player, or `Light` or `Dark` for want of one.

        Examples
        --------
        >>> game = ur.Game(light="easy")
        >>> game.name(ur.LIGHT), game.name("dark")
        ('easy', 'Dark')
        """
        key = str(as_side(side)).title()
        return self._tags.get(key) or key

    def roll(self, value: SupportsIndex) -> int:
        """Takes the `value` that the dice gave, and returns it."""
        self._check_going()
        if self._state.roll is not None:
            raise UrError(f"{self._state.turn} has already rolled {self._state.roll}, and must move or pass")
        self._state = self._state.with_roll(value)
        return self._state.roll or 0

    def play(self, move: Move | str | SupportsIndex) -> Ply:
        """Makes `move`, and returns its ply. A pass must be played too.

        Parameters
        ----------
        move : Move, str or int
            A legal move, or what `State.parse_move` reads.

        Raises
        ------
        IllegalMoveError
            If the move is illegal, the dice are not thrown, or the game is over. The game is then unchanged.

        Examples
        --------
        >>> game = ur.Game(start="2/5 light 3")
        >>> game.play("2-5").move
        ur.Move(2, 5, capture=True)
        """
        self._check_going()
        state = self._state
        if state.roll is None:
            raise MustRollError(f"{state.turn} must roll before moving")
        ply = Ply(state, state._legal(move) if isinstance(move, Move) else state.parse_move(move), self._note)
        self._state, self._note, self._frozen = state.play(ply.move), "", None
        self._plies.append(ply)
        return ply

    def undo(self) -> Ply | None:
        """Takes back the last move or pass and returns it. Its roll stands, and any later roll is dropped.

        In a game that was stopped early, it takes back only the ending, and returns None.

        Examples
        --------
        >>> game = ur.Game(start="2/5 light 3")
        >>> game.play("2-5") == game.undo(), game.state.notation()
        (True, 'finkel 2/5 light 3')
        """
        if self._ending is not None:
            self._ending = None
            return None
        if not self._plies:
            raise UrError("there is no move to undo")
        ply = self._plies.pop()
        self._state, self._note, self._frozen = ply.state, ply.note, None
        if self._extras:
            self._extras = {key: kept for key, kept in self._extras.items() if key[0] < len(self._plies)}
        return ply

    def unroll(self) -> None:
        """Takes back the roll that awaits its move.

        :meta private:
        """
        self._state = self._state.without_roll()

    def drop_notes(self) -> None:
        """Empties the note of every ply.

        :meta private:
        """
        self._plies, self._note, self._frozen = [ply._replace(note="") for ply in self._plies], "", None

    def resign(self, side: Side | str) -> None:
        """Ends the game with a loss for `side`, whoever's turn it is.

        Examples
        --------
        >>> game = ur.Game()
        >>> game.resign(ur.DARK)
        >>> game.result, game.winner
        ('dark resigned', ur.LIGHT)
        """
        self.end("resigned", as_side(side))

    def end(self, reason: str, loser: Side | str | None = None, *, note: str = "") -> None:
        """Stops the game before either side has every piece home.

        Parameters
        ----------
        reason : {"resigned", "forfeited", "abandoned"}
        loser : Side or str, optional
            Only an abandoned game may have none.
        note : str, optional
            Kept with the ending.

        Examples
        --------
        >>> game = ur.Game()
        >>> game.end("forfeited", ur.LIGHT, note="out of time")
        >>> game.result
        'light forfeited'
        """
        self._check_going()
        reason = one_of(reason, "ending", _REASONS)
        if loser is None and reason != "abandoned":
            raise UrError(f"say which side {reason}")
        self._ending = Ending(reason, None if loser is None else as_side(loser), checked_text(note, "a note"))

    def _check_going(self) -> None:
        if self.over:
            raise IllegalMoveError(f"the game is over: {self.result}")

    def __eq__(self, other: object) -> bool:
        """Games are equal when their records are, whatever their dice."""
        return self._facts() == other._facts() if isinstance(other, Record) else NotImplemented

    def _facts(self) -> tuple[Any, ...]:
        return self._start, self._plies, self._state, self._note, self._ending, self._tags

    def __str__(self) -> str:
        return str(self._state) + (f"\n{self._ending}" if self._ending else "")

    def _repr_svg_(self) -> str:
        return self._state._repr_svg_()


def starting_state(variant: Variant | str | None, start: State | str | None) -> State:
    """The position that a variant, a start, both or neither ask for."""
    if start is None:
        return State("finkel" if variant is None else variant)
    state = read_position(start, variant) if isinstance(start, str) else as_state(start)
    if variant is not None and Variant.named(variant) is not state.variant:
        raise UrError(f"the starting position is for {state.variant}, but the variant is {Variant.named(variant)}")
    return state


def read_position(text: str, variant: Variant | str | None) -> State:
    """As `State.parse`, where notation that names no rules has those of `variant`."""
    named = text.lstrip().lower().startswith(tuple(preset.name for preset in Variant.presets()))
    return State.parse(text if named or variant is None else f"{Variant.named(variant)} {text}")
