"""The games of a match one by one, kept small until someone asks for rows or records."""

import bisect
import itertools
import operator
from collections.abc import Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from ..records import Game
from ..rules import PASS, State
from ..support.forks import cached_property
from ..support.naming import public

MAX_LOGGED = 1_000_000
NET_GAMES = 2_000  # The net counts lead changes in only so many, since it takes longer than a quick game does.

_COUNTS = [(name, "u4") for name in ("plies", "turns", "captures", "lead_changes")]
_GAME = np.dtype([("score", "f4"), *_COUNTS, ("decisions", "u4", 2), ("loss", "f8", 2)])


@public()
class GameLog:
    """Each game's totals and, where they are given, its rolls and moves."""

    repeated = False  # Whether the second game of every pair repeats the first.
    by_net = False  # Whether the net counted lead changes.

    def __init__(self, names: tuple[str, str], starts: Sequence[State], scored: bool) -> None:
        self._names, self._starts, self._scored = names, starts, scored
        self._batches: list[tuple[NDArray[np.void], bytes]] = []

    def add(self, outcomes: NDArray[np.void], plies: NDArray[np.void]) -> None:
        """Takes in the next games, and what `GameRunner` logged of them and perhaps of later ones."""
        totals = outcomes[list(_GAME.names or ())].astype(_GAME)
        plies = plies[np.argsort(plies["game"], kind="stable")][: totals["plies"].sum()]
        rolls = (plies["key"] >> np.uint64(61)).astype(np.uint8) - 1  # A key ends in its roll plus one.
        self._batches.append((totals, np.column_stack([rolls, plies["source"]]).tobytes()))

    def rows(self) -> list[dict[str, Any]]:
        """A flat dict for each game."""
        rows: list[dict[str, Any]] = []
        notations = [start.notation() for start in self._starts]
        for totals, _ in self._batches:
            for values in totals.tolist():
                game = dict(zip(totals.dtype.names or (), values, strict=True))  # Old pickles lack turns.
                score = game["score"]
                pair, light = divmod(len(rows), 2)
                row = {"game": len(rows) + 1, "pair": pair + 1, "start": notations[pair % len(notations)]}
                row |= {"first": self._names[0], "second": self._names[1]}
                row |= {"light": self._names[light], "dark": self._names[1 - light]}
                row |= {"winner": "neither" if score == 0.5 else "light" if score != light else "dark"}
                row |= {"score": score, "plies": game["plies"], "captures": game["captures"]}
                row |= {"repeat": self.repeated and light == 1}
                if self._scored:
                    loss, decisions = game["loss"].tolist(), game["decisions"].tolist()
                    row |= {"lead_changes": game["lead_changes"], "first_loss": loss[0], "second_loss": loss[1]}
                    row |= {"first_decisions": decisions[0], "second_decisions": decisions[1]}
                elif self.by_net:
                    row["lead_changes"] = game["lead_changes"] if len(rows) < NET_GAMES else None
                row["turns"] = game.get("turns")
                rows.append(row)
        return rows

    @property
    def kept(self) -> int:
        """How many games have their moves."""
        return sum(len(totals) for totals, moves in self._batches if moves)

    def replay(self, number: int) -> Game:
        """A new `Game` for the one with this number, counted from 0."""
        moves, ends = self._moves
        pair, light = divmod(number, 2)
        start = self._starts[pair % len(self._starts)]
        tags = {"Repeats": f"game {number}"} if self.repeated and light else {}
        game = Game(start=start.without_roll(), light=self._names[light], dark=self._names[1 - light], tags=tags)
        made = moves[ends[number - 1] if number else 0 : ends[number]]
        for roll, source in zip(made[::2], made[1::2], strict=True):
            game.roll(roll)
            game.play(next((move for move in game.state.legal_moves() if move.src == source), PASS))
        return game

    @cached_property
    def built(self) -> dict[int, Game]:
        """The games that a user has asked for, and may have changed."""
        return {}

    @cached_property
    def _moves(self) -> tuple[bytes, NDArray[np.int64]]:
        """Every ply's roll and source square, and where each game's end."""
        plies = np.concatenate([totals["plies"] for totals, _ in self._batches])
        return b"".join(moves for _, moves in self._batches), 2 * np.cumsum(plies, dtype=np.int64)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_moves"}


class Records(Sequence[Game]):
    """The kept games of some matches, each built when it is first asked for. Its operators are a tuple's."""

    def __init__(self, logs: Sequence[GameLog | None]) -> None:
        self._logs = [log for log in logs if log]
        self._firsts = [0, *itertools.accumulate(log.kept for log in self._logs)]

    def __len__(self) -> int:
        return self._firsts[-1]

    @overload
    def __getitem__(self, index: int) -> Game: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Game, ...]: ...
    def __getitem__(self, index: int | slice) -> Game | tuple[Game, ...]:
        if isinstance(index, slice):
            return tuple(self[at] for at in range(len(self))[index])
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"there are {len(self):,} records, so none has the index {index}")
        at = range(len(self))[index]
        which = bisect.bisect(self._firsts, at) - 1
        log, number = self._logs[which], at - self._firsts[which]
        return log.built[number] if number in log.built else log.built.setdefault(number, log.replay(number))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Records | tuple) and len(self) == len(other) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __mul__(self, times: int) -> tuple[Game, ...]:
        return tuple(self) * times

    __rmul__ = __mul__

    def __add__(self, other: Sequence[Game]) -> tuple[Game, ...]:
        return (*self, *other)

    def __radd__(self, other: Sequence[Game]) -> tuple[Game, ...]:
        return (*other, *self)

    def __reduce__(self) -> tuple[object, ...]:
        return tuple, (tuple(self),)

    def __repr__(self) -> str:
        return f"<{len(self):,} records>" if self else "()"
