"""A solved game: the exact value of every position."""

import os
from typing import Any, Self, SupportsIndex

from ..errors import UrError
from ..evaluation.choice import Choice
from ..evaluation.evaluator import Evaluator
from ..rules import Move, Side, State, Variant, as_decision, as_side, as_state
from ..rules.variant import presets_holding
from ..support.checks import checked_path
from ..support.files import StrPath, atomic_write, refuse_misnamed
from ..support.naming import public
from ..support.text import without_controls
from .formats import urt
from .ranking import ranker
from .table import Table, checksums

_RGU_MAGIC = b"RGU"


@public()
class Solution(Evaluator):
    """Perfect play under one set of rules: the exact win chance of every position.

    `ur.solve` and `Solution.load` make one. It serves as `evaluator=` anywhere, and threads may share it. With a file
    it pickles as its path, so worker processes map the same pages; without one it pickles its values. A state under
    other rules, or any use after `close()` or the end of a `with` block, raises `UrError`.

    Examples
    --------
    >>> with ur.solve("finkel,pieces=2") as solution:
    ...     solution.size, solution.precision
    (12869, 'single')
    """

    def __init__(self, table: Table, path: str | None = None) -> None:
        if not isinstance(table, Table):
            raise UrError("a Solution comes from ur.solve(variant) or ur.Solution.load(path)")
        self._table: Table | None = table
        self._variant = table.variant
        self._precision = table.precision
        self._path = path

    @staticmethod
    def load(path: StrPath) -> "Solution":
        """Open a table file: a `.urt`, which is memory-mapped, or RoyalUr's `.rgu`, which is read and checked in full.

        Parameters
        ----------
        path : str or path-like
            The content decides the format, whatever the name.

        Raises
        ------
        UrError
            If it is not a table, or is cut short or damaged.
        OSError
            If it cannot be read.

        Examples
        --------
        >>> ur.solve("finkel,pieces=2").save("two.urt")
        >>> ur.Solution.load("two.urt")
        <ur.Solution of finkel,pieces=2: 12,869 positions>
        """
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
        """How the values are held: "double", or "single", in which moves within about 3e-5 can tie or change places."""
        return self._precision

    @property
    def path(self) -> str | None:
        """The file that it was read from or cached in, if any."""
        return self._path

    def win_chance(self, state: State, *, roll: SupportsIndex | None = None, side: Side | str | None = None) -> float:
        """Return the chance that a side wins under perfect play, before or after the roll.

        Parameters
        ----------
        state : State
        roll : int, optional
            The roll, if `state` does not have it yet.
        side : Side or str, optional
            By default, the side whose turn it is.

        Examples
        --------
        >>> round(ur.solve("finkel,pieces=2").win_chance(ur.State("finkel,pieces=2"), side="dark"), 4)
        0.4814
        """
        state = as_state(state, roll)
        chance = self.compiled_for(state.variant).win_chance(state)
        return chance if side is None or as_side(side) is state.turn else 1 - chance

    def best_move(self, state: State, *, roll: SupportsIndex | None = None) -> Move:
        """Return the best move. Of equal moves, it is the one from the lowest square.

        Parameters
        ----------
        state : State
        roll : int, optional
            The roll, if `state` does not have it yet.

        Raises
        ------
        UrError
            If there is no roll, or the game is over.

        Examples
        --------
        >>> state = ur.State("finkel,pieces=2", light=[2, 8], dark=[5], roll=3)
        >>> ur.solve("finkel,pieces=2").best_move(state)
        ur.Move(2, 5, capture=True)
        """
        state = as_decision(state, roll)
        return self.compiled_for(state.variant).best_move(state)

    def analyse(self, state: State, *, roll: SupportsIndex | None = None) -> list[Choice]:
        """Return every legal move as a `Choice`, with the mover's chance of winning after it, best first.

        Parameters
        ----------
        state : State
        roll : int, optional
            The roll, if `state` does not have it yet.

        Raises
        ------
        UrError
            If there is no roll, or the game is over.

        Examples
        --------
        >>> state = ur.State("finkel,pieces=2", light=[2, 8], dark=[5], roll=3)
        >>> [(str(move), round(chance, 2)) for move, chance in ur.solve("finkel,pieces=2").analyse(state)]
        [('2-5', 0.65), ('8-11', 0.61)]
        """
        state = as_decision(state, roll)
        return self.compiled_for(state.variant).analyse(state)

    def save(self, path: StrPath) -> None:
        """Write the table to a file, atomically.

        Parameters
        ----------
        path : str or path-like
            A name that ends in `.rgu` gives RoyalUr's format, and any other the `.urt` format.

        Raises
        ------
        UrError
            If the suffix is another format's, the table is damaged, or RoyalUr's format cannot hold its rules.

        Examples
        --------
        >>> ur.solve("finkel,pieces=2").save("two.rgu")
        """
        path = os.path.abspath(checked_path(path))
        refuse_misnamed(path, "a binary table", urt.SUFFIX, ".rgu")
        table = self.verified_table()
        if names_rgu(path):
            from .formats.rgu import write
        else:
            write = urt.write
        with atomic_write(path) as file:
            write(table, file)

    def close(self) -> None:
        """Let go of the table. Look-ups that are under way on other threads finish first.

        Examples
        --------
        >>> solution = ur.solve("finkel,pieces=1", cache=False)
        >>> solution.close()
        >>> solution
        <ur.Solution of finkel,pieces=1: ... positions, closed>
        """
        self._table = None

    def compiled_for(self, variant: Variant) -> Table:
        """Return the values, which stay valid for as long as the result is held.

        :meta private:
        """
        table = self._table
        if table is None:
            raise UrError(f"the solution of {self._variant} is closed")
        if variant is not self._variant:
            raise UrError(f"this is the solution of {self._variant}, so it cannot answer for {variant}")
        return table

    def verified_table(self) -> Table:
        """Return the values, once every block has matched its checksum.

        :meta private:
        """
        table = self.compiled_for(self._variant)
        table.verify()
        return table

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        self.compiled_for(self._variant)
        if self._path is not None and os.path.isfile(self._path):
            return Solution._reopen, (self._path, self._variant)
        values = self.verified_table().values
        return Solution._restore, (urt.VERSION, self._variant, bytes(values), checksums(values))

    @classmethod
    def _reopen(cls, path: str, variant: Variant) -> "Solution":
        """Unpickles a solution that has a file. Stored pickles name this method."""
        solution = Solution.load(path)
        if solution.variant is not variant and solution.variant in presets_holding(variant):
            return Solution(solution.compiled_for(solution.variant).part_for(variant), path)
        if solution.variant is not variant:
            raise UrError(
                f"{without_controls(path)} held the solution of {variant}, but now holds that of {solution.variant}"
            )
        return solution

    @classmethod
    def _restore(cls, version: int, variant: Variant, values: bytes, sums: bytes) -> "Solution":
        """Unpickles a solution that has none. Stored pickles name this method."""
        urt.check_version(version)
        return Solution(Table(variant, values, sums, version))

    def __repr__(self) -> str:
        closed = ", closed" if self._table is None else ""
        return f"<ur.Solution of {self._variant}: {self.size:,} positions{closed}>"


def names_rgu(path: str) -> bool:
    return path.lower().endswith(".rgu")


_reopen, _restore = Solution._reopen, Solution._restore  # Older pickles name these.
