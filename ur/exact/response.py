"""The values of the best reply to a known opponent, which flow backwards from the end of the game."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..solver.kernels.converge import converge
from ..solver.table import Table
from ..support.progress import Report
from ._graph import Graph
from .layers import LayerKey, Layers, stages
from .strategies import Graphs, GraphShape, Strategy

BYTES = 8
"""What a position takes."""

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
        return self.graph.pull(self.values, boost)


def response_values(
    layers: Layers, rival: Strategy, solved: Table | None, dark: bool, report: Report
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The chance, less one half, of light (or `dark`) against `rival`: where it is about to roll, and where not."""
    slots, values = layers.ranker.slots, layers.table(2)
    values[2 * slots : 2 * slots + 2] = 0.5, -0.5
    graphs = Graphs(layers, GraphShape(slots, solved if rival is None else None, dark, True), [None, rival, None, None])

    def solve(layer: LayerKey) -> int:
        graph = graphs.build(layer)
        converge(_Sweeping(graph, values, layers), _TOLERANCE, lambda done: None)
        graphs.recycle(graph)
        return layers.sizes[layer]

    done = 0
    for stage in reversed(stages(layers.all)):
        with layers.map(solve, stage) as sizes:
            for size in sizes:
                done += size
                report(done / layers.ranker.positions)
    return values[:slots], values[slots:]
