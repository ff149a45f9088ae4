"""A search of every position at once, by value iteration that starts from an evaluator's values.

    table 0    the evaluator's score of every position       by which depth 1 chooses its moves
       | sweep
    table 1    what a search of depth 1 returns for each     by which depth 2 chooses
       | sweep
    table 2    ...

A sweep is one Bellman update of every position. It reads only the table before (Jacobi, where the solver is
Gauss-Seidel), and sums in the order of the tree walk, so it gives the same bits. Two tables take turns.

A table has a float32 for each position, in the ranking's order, for the side about to roll: its win chance less one
half, or in table 0 of a built-in evaluator a logit. It serves both colours, unless a user's function tells them apart.
block_search.h has the arithmetic.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..agents import Agent
from ..agents.players import Player
from ..evaluation.compiled import CompiledEvaluator
from ..rules import State, Variant
from ..search.engine import searcher_for
from ..solver.table import Table
from ..support import cpu
from ..support.progress import Report
from . import user_code
from .layers import Layers, Part
from .lookup import LookupPlayer

TABLE_BYTES = 4
"""The memory that a position takes in one table. A sweep needs two."""
FUNCTION_EFFORT = 30
"""For progress bars: valuing every position with a user's function counts as so many sweeps."""

_Tables = Sequence[NDArray[np.float32]]  # One for both colours, or light's and dark's.


class Score(NamedTuple):
    """How well a depth plays, as in `DepthRow`."""

    loss: float
    best_rate: float
    worst_loss: float
    worst_position: str | None


class _Swept(Agent):
    def __init__(self, tables: _Tables, depth: int, logits: bool) -> None:
        super().__init__(f"depth {depth}", None)
        self._tables, self._logits = tables, logits

    def _compile(self, variant: Variant) -> Player:
        light, dark = self._tables[0], self._tables[-1]
        return LookupPlayer(variant, (light, dark), (dark, light), -1, self._logits)

    @property
    def sees_colour(self) -> bool:
        return len(self._tables) == 2


class Sweeps:
    """The tables by which a search of `depth` chooses its moves. It starts at depth 1."""

    def __init__(self, layers: Layers, evaluator: CompiledEvaluator, report: Report) -> None:
        self.depth, self._layers, self._build = 1, layers, cpu.load("ur.exact._rows")
        self._tables, self._spares, self._logits = [layers.table()], [layers.table()], not evaluator.calls_python
        if self._logits:
            searcher = searcher_for(evaluator, 0)
            layers.each_part(lambda part: self._build.evaluate(layers.ranker, searcher, *part, self.values), report)
        elif user_code.value_positions(layers, evaluator, self.values, self._spares[0], report):
            layers.require(lambda _: 2 * self.values.nbytes, "an evaluator that tells the colours apart")
            self._tables, self._spares = self._tables + self._spares, [layers.table(), layers.table()]
        for table in self._tables:
            table[layers.ranker.slots] = np.inf if self._logits else 0.5

    @property
    def values(self) -> NDArray[np.float32]:
        """The table for light to roll."""
        return self._tables[0]

    @property
    def colours(self) -> int:
        """2 if the evaluator tells the colours apart, and otherwise 1."""
        return len(self._tables)

    def agent(self, copy: bool = False) -> Agent:
        """The search of the present depth, by look-up. Without `copy`, the sweep after the next reuses its tables."""
        return _Swept([table.copy() for table in self._tables] if copy else self._tables, self.depth, self._logits)

    def sweep(self, report: Report, scoring: tuple[_Tables, Table] | None = None, last: bool = False) -> Score:
        """Goes one move deeper, unless this is the `last`.

        `scoring` is the visits to each position, a table a colour, and the solution. With it, the depth before the
        sweep is scored.
        """
        ranker = self._layers.ranker

        def deepen(part: Part, dark: int) -> tuple[float, float, float, float, int]:
            tables = self._tables[dark], self._tables[~dark], self._logits, None if last else self._spares[dark]
            visits, solved = (scoring[0][dark], scoring[1]) if scoring else (None, None)
            return self._build.deepen(ranker, *part, dark, *tables, visits, solved)  # type: ignore[no-any-return]

        by_part = self._layers.each_part(lambda part: [deepen(part, dark) for dark in range(self.colours)], report)
        if not last:
            self.depth, self._tables, self._spares, self._logits = self.depth + 1, self._spares, self._tables, False
            for table in self._tables:
                table[ranker.slots] = 0.5
        parts = [sums for part in by_part for sums in part]
        decisions, loss, mistakes = (sum(part[column] for part in parts) for column in range(3))
        worst, key = max(part[3:] for part in parts)
        position = State.from_key(key, self._layers.variant).notation() if worst else None
        return Score(loss / (decisions or 1), 1 - mistakes / (decisions or 1), worst, position)
