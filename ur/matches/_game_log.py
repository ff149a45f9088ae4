"""The games of a match one by one, kept small until someone asks for rows or records."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..records import Game
from ..rules import PASS, State

MAX_LOGGED = 1_000_000

_COUNTS = [(name, "u4") for name in ("plies", "captures", "lead_changes")]
_GAME = np.dtype([("score", "f4"), *_COUNTS, ("decisions", "u4", 2), ("loss", "f8", 2)])


class GameLog:
    """Each game's totals and, where they are given, its rolls and moves."""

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
            for score, plies, captures, changes, decisions, loss in zip(
                *(totals[name].tolist() for name in _GAME.names or ()), strict=True
            ):
                pair, light = divmod(len(rows), 2)
                row = {"game": len(rows) + 1, "pair": pair + 1, "start": notations[pair % len(notations)]}
                row |= {"first": self._names[0], "second": self._names[1]}
                row |= {"light": self._names[light], "dark": self._names[1 - light]}
                row |= {"winner": "neither" if score == 0.5 else "light" if score != light else "dark"}
                row |= {"score": score, "plies": plies, "captures": captures}
                if self._scored:
                    row |= {"lead_changes": changes, "first_loss": loss[0], "second_loss": loss[1]}
                    row |= {"first_decisions": decisions[0], "second_decisions": decisions[1]}
                rows.append(row)
        return rows

    def records(self) -> Iterator[Game]:
        """Each game replayed, if its moves were kept."""
        number = 0
        for totals, moves in self._batches:
            made = iter(moves)
            for plies in totals["plies"].tolist() if moves else ():
                pair, light = divmod(number, 2)
                start, number = self._starts[pair % len(self._starts)], number + 1
                game = Game(start=start.without_roll(), light=self._names[light], dark=self._names[1 - light])
                for _ in range(plies):
                    game.roll(next(made))
                    source = next(made)
                    game.play(next((move for move in game.state.legal_moves() if move.src == source), PASS))
                yield game
