"""A search of every position at once, by value iteration that starts from an evaluator's values.

    table 0    the evaluator's score of every position       by which depth 1 chooses its moves
       | sweep
    table 1    what a search of depth 1 returns for each     by which depth 2 chooses
       | sweep
    table 2    ...

A sweep is one Bellman update of every position. It reads only the table before (Jacobi, where the solver is
Gauss-Seidel), and sums in the order of the tree walk, so it gives the same bits. Two tables take turns.

A table has a float32 for each position, in the ranking's order, for the side about to roll: its win chance less one
half, or in table 0 a logit. block_search.h has the arithmetic.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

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
from .layers import Layers, Part
from .lookup import LookupPlayer

TABLE_BYTES = 4
"""The memory that a position takes in one table. A sweep needs two."""

_Result = TypeVar("_Result")


class Score(NamedTuple):
    """How well a depth plays."""

    loss: float
    best_rate: float
    worst_loss: float
    worst_position: str | None


class _Swept(Agent):
    def __init__(self, values: NDArray[np.float32], depth: int) -> None:
        super().__init__(f"depth {depth}", None)
        self._tables, self._logits = (values, values), depth == 1

    def _compile(self, variant: Variant) -> Player:
        return LookupPlayer(variant, self._tables, self._tables, -1, self._logits)


class Sweeps:
    """`values` is the table by which a search of `depth` chooses its moves. It starts at depth 1."""

    def __init__(self, layers: Layers, evaluator: CompiledEvaluator, report: Report) -> None:
        self.depth, self._layers, self._build = 1, layers, cpu.load("ur.exact._rows")
        self.values, self._spare = layers.table(), layers.table()
        self.values[layers.ranker.slots] = np.inf
        searcher = searcher_for(evaluator, 0)
        self.each_part(lambda part: self._build.evaluate(layers.ranker, searcher, *part, self.values), report)

    def agent(self) -> Agent:
        """The search of the present depth, by look-up. Invalid after two more sweeps, which reuse its table."""
        return _Swept(self.values, self.depth)

    def sweep(
        self, report: Report, scoring: tuple[NDArray[np.float32], Table] | None = None, last: bool = False
    ) -> Score:
        """Goes one move deeper, unless this is the `last`.

        `scoring` is the visits to each position, and the solution. With it, the depth before the sweep is scored.
        """
        ranker, deeper = self._layers.ranker, None if last else self._spare
        tables = self.values, self.depth == 1, deeper, *(scoring or (None, None))
        parts = self.each_part(lambda part: self._build.deepen(ranker, *part, *tables), report)
        if deeper is not None:
            deeper[ranker.slots] = 0.5
            self.depth, self.values, self._spare = self.depth + 1, deeper, self.values
        decisions, loss, mistakes = (sum(part[column] for part in parts) for column in range(3))
        worst, key = max(part[3:] for part in parts)
        position = State.from_key(key, self._layers.variant).notation() if worst else None
        return Score(loss / (decisions or 1), 1 - mistakes / (decisions or 1), worst, position)

    def each_part(self, work: Callable[[Part], _Result], report: Report) -> list[_Result]:
        """The results of `work` for all the parts of all the layers."""
        # A layer reads the values of its mirror image, so the two are swept together while those are in the cache.
        parts = [part for layer in sorted(self._layers.all, key=sorted) for part in self._layers.parts(layer)]
        results: list[_Result] = []
        with self._layers.map(work, parts) as finished:
            for result in finished:
                results.append(result)
                report(len(results) / len(parts))
        return results
