"""The win chances of the best response to a known opponent.

With the opponent's moves fixed, the game is a Markov decision process. Value iteration solves it a layer at a time,
from the end of the game backwards, with the solver's stopping rule.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..solver.kernels.converge import converge
from ..solver.table import Table
from ..support.progress import Report
from ._graph import Graph
from ._response import pull
from .layers import LayerKey, Layers
from .strategies import Graphs, GraphShape, Strategy

BYTES = 8
"""The memory that a position takes: a float for either side to roll."""

_TOLERANCE = 5e-6


@dataclass
class _Sweeping:
    """A graph, as `converge` takes it."""

    graph: Graph
    values: NDArray[np.float32]
    layers: Layers
    best_boost: float = 0.0

    @property
    def is_closed(self) -> bool:
        return self.layers.stopped.is_set()

    def sweep(self, boost: float) -> float:
        return pull(self.graph, self.values, boost)


def response_values(
    layers: Layers, rival: Strategy, solved: Table | None, dark: bool, report: Report
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The chance, less one half, of light (or `dark`) against `rival`: where it is about to roll, and where not."""
    slots, values = layers.ranker.slots, layers.table(2)
    values[2 * slots : 2 * slots + 2] = 0.5, -0.5
    graphs = Graphs(layers, GraphShape(slots, solved if rival is None else None, dark, True), [None, rival, None, None])

    def solve(layer: LayerKey, graph: Graph) -> None:
        converge(_Sweeping(graph, values, layers), _TOLERANCE, lambda done: None)

    layers.in_turn(layers.all, graphs.build, solve, graphs.recycle, report, backwards=True)
    return values[:slots], values[slots:]
