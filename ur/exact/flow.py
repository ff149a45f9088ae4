"""The expected visits to every position, which flow forwards from the start, and what they add up to."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import UrError
from ..rules import DARK, State
from ..solver.table import Table
from ..support import memory
from ..support.progress import Report
from ._graph import Graph
from .layers import LayerKey, Layers, stages
from .strategies import Graphs, GraphShape, Strategy, graph_bytes

_LEFT_OVER = 2e-6  # The share of games that all the layers together may leave uncounted.
_PATIENCE = 200  # After so many sweeps with no way out, play is taken never to end.
_SKIPPED = 0.3
_FLOW_BYTES = 8


class Totals(NamedTuple):
    """One side's expected amounts in a game."""

    plies: float
    earlier_plies: float
    """The sum over its plies of all those before each."""
    captures: float
    passes: float
    decisions: float
    loss: float
    mistakes: float
    wins: float


class Arrival(NamedTuple):
    """A share of the games begins at an unfinished `state`, after so many `plies`."""

    state: State
    share: float = 1.0
    plies: int = 0


def flow_bytes(layers: Layers, colours: int, every_move: int) -> int:
    """What `flow` takes. Where a layer's positions lie together, it is dropped once it is done."""
    held = 0.4 if layers.ranker.lane else 1
    return int(held * colours * layers.ranker.slots * _FLOW_BYTES) + graph_bytes(layers, every_move)


def flow(
    layers: Layers,
    strategies: Sequence[Strategy],
    solved: Table | None,
    starts: Iterable[Arrival],
    report: Report,
    *,
    colours: int = 2,
    visits: NDArray[np.float32] | None = None,
) -> NDArray[np.float64]:
    """A row of `Totals` for light and one for dark, who play the first two `strategies`. Two more are judged.

    Where the sides play alike, `colours=1` does half the work. Then only the sum of the rows has a meaning, and a
    table of `visits` can be filled in.
    """
    slots = layers.ranker.slots
    offset, buffer = slots * (colours - 1), memory.allocate(colours * slots * _FLOW_BYTES)
    arrivals = np.frombuffer(buffer, np.float32)
    for state, share, plies in starts:
        slot = layers.ranker.index(state.key) + offset * (state.turn is DARK)
        arrivals[2 * slot : 2 * slot + 2] += share, share * plies
    graphs = Graphs(layers, GraphShape(offset, solved), [*strategies, None, None][:4])
    wanted = [layer for layer in layers.all if colours == 2 or layer[0] >= layer[1]]
    cells = sum(map(layers.sizes.__getitem__, wanted))

    def settle(layer: LayerKey) -> Graph:
        graph = graphs.build(layer)
        _settle(
            graph,
            layers.sizes[layer],
            arrivals,
            _LEFT_OVER * (0.9 * layers.sizes[layer] / cells + 0.1 / len(wanted)),
            layers,
        )
        return graph

    totals, done = np.zeros((2, len(Totals._fields))), 0
    for stage in stages(wanted):
        with layers.map(settle, stage) as settled:
            # The layers of a stage lead to the same ones, so they finish here and in order: threads change no bit.
            for layer, graph in zip(stage, settled, strict=True):
                totals += graph.finish(arrivals, visits)
                for used in map(graph.slots, range(2)):
                    memory.release(buffer, used.start * _FLOW_BYTES, used.stop * _FLOW_BYTES)
                graphs.recycle(graph)
                done += layers.sizes[layer]
                report(done / cells)
    return totals


def _settle(graph: Graph, cells: int, arrivals: NDArray[np.float32], tolerance: float, layers: Layers) -> None:
    history, left = list[float](), 0.0
    # Most visits wait in a few cells, so the others are skipped until they hold a fair share.
    while not layers.stopped.is_set() and (left := graph.push(arrivals, _SKIPPED * left / cells + 1e-25)) > tolerance:
        history.append(left)
        if len(history) > _PATIENCE and left > 0.9999 * history[-_PATIENCE]:
            state = State.from_key(graph.fullest(arrivals), layers.variant)
            raise UrError(f"play may never end: from '{state.notation()}' these agents go round for ever")
