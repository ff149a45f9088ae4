"""A solved game: the exact value of every position."""

import os
from typing import Any, Self, SupportsIndex

from ..errors import UrError
from ..evaluation.choice import Choice
from ..evaluation.evaluator import Evaluator
from ..rules import Move, Side, State, Variant, as_decision, as_side, as_state
from ..rules.variant import presets_holding
from ..support.checks import checked_path
from ..support.files import StrPath, atomic_write
from ..support.naming import public
from ..support.text import without_controls
from .formats import urt
from .ranking import ranker
from .table import Table, checksums

_RGU_MAGIC = b"RGU"


@public()
class Solution(Evaluator):
    """Perfect play under one set of rules. `ur.solve` and `Solution.load` make one, and threads may share it."""

    def __init__(self, table: Table, path: str | None = None) -> None:
        if not isinstance(table, Table):
            raise UrError("a Solution comes from ur.solve(variant) or ur.Solution.load(path)")
        self._table: Table | None = table
        self._variant = table.variant
        self._precision = table.precision
        self._path = path

    @staticmethod
    def load(path: StrPath) -> "Solution":
        """Opens a table file: one of ours, which is memory-mapped, or RoyalUr's `.rgu`. The content decides which."""
        path = os.path.abspath(checked_path(path))
        name = without_controls(path)
        if os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path):
            raise UrError(f"cannot load {name}: it is not a regular file")
        with open(path, "rb") as file:
            try:
                if file.read(len(_RGU_MAGIC)) == _RGU_MAGIC:
                    from .formats import rgu

                    return Solution(rgu.read(file), path)
                table = urt.read(file)
            except UrError as error:
                raise UrError(f"cannot load {name}: {error}") from None
        table.on_damage = lambda: UrError(f"{name} is damaged: a block of it fails its checksum")
        return Solution(table, path)

    @property
    def variant(self) -> Variant:
        """The rules."""
        return self._variant

    @property
    def size(self) -> int:
        """The number of unfinished positions, where one entry serves both colours."""
        return ranker(self._variant).positions

    @property
    def precision(self) -> str:
        """How the values are held: "single" (16 bits) or "double"."""
        return self._precision

    @property
    def path(self) -> str | None:
        """The file that it was read from or cached in, if any."""
        return self._path

    def win_chance(self, state: State, *, roll: SupportsIndex | None = None, side: Side | str | None = None) -> float:
        """The chance that `side` (by default, the one whose turn it is) wins, before or after the roll."""
        state = as_state(state, roll)
        chance = self._compiled_for(state.variant).win_chance(state)
        return chance if side is None or as_side(side) is state.turn else 1 - chance

    def best_move(self, state: State, *, roll: SupportsIndex | None = None) -> Move:
        """The best move in `state`, which has its roll unless `roll` gives it. Of equal moves, the first."""
        state = as_decision(state, roll)
        return self._compiled_for(state.variant).best_move(state)

    def analyse(self, state: State, *, roll: SupportsIndex | None = None) -> list[Choice]:
        """Every legal move with the mover's chance of winning after it, best first."""
        state = as_decision(state, roll)
        return self._compiled_for(state.variant).analyse(state)

    def save(self, path: StrPath) -> None:
        """Writes the table atomically: in RoyalUr's format if the name ends in `.rgu`, and otherwise in ours."""
        path = os.path.abspath(checked_path(path))
        table = self._verify()
        if names_rgu(path):
            from .formats.rgu import write
        else:
            write = urt.write
        with atomic_write(path) as file:
            write(table, file)

    def close(self) -> None:
        """Lets go of the table. Look-ups that are under way finish first."""
        self._table = None

    def _compiled_for(self, variant: Variant) -> Table:
        """The values, which stay valid for as long as the result is held."""
        table = self._table
        if table is None:
            raise UrError(f"the solution of {self._variant} is closed")
        if variant is not self._variant:
            raise UrError(f"this is the solution of {self._variant}, so it cannot answer for {variant}")
        return table

    def _verify(self) -> Table:
        """The values, once every block has matched its checksum."""
        table = self._compiled_for(self._variant)
        table.verify()
        return table

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        self._compiled_for(self._variant)
        if self._path is not None and os.path.isfile(self._path):
            return _reopen, (self._path, self._variant)
        values = self._verify().values
        return _restore, (urt.VERSION, self._variant, bytes(values), checksums(values))

    def __repr__(self) -> str:
        return f"<ur.Solution of {self._variant}: {self.size:,} positions{', closed' * (self._table is None)}>"


def names_rgu(path: str) -> bool:
    return path.lower().endswith(".rgu")


def _reopen(path: str, variant: Variant) -> Solution:
    """Unpickles a solution that has a file. Stored pickles name this function."""
    solution = Solution.load(path)
    if solution.variant is not variant and solution.variant in presets_holding(variant):
        return Solution(solution._compiled_for(solution.variant).part_for(variant), path)
    if solution.variant is not variant:
        raise UrError(
            f"{without_controls(path)} held the solution of {variant}, but now holds that of {solution.variant}"
        )
    return solution


def _restore(version: int, variant: Variant, values: bytes, sums: bytes) -> Solution:
    """Unpickles a solution that has none. Stored pickles name this function."""
    urt.check_version(version)
    return Solution(Table(variant, values, sums, version))
