"""The expected visits to every position when two agents play, and the totals that follow from them.

With both agents' moves fixed, the game is an absorbing Markov chain, whose expected visits v solve

    v(s) = start(s) + sum over the positions t of v(t) * P(t -> s).

Probability mass is pushed forwards from the start, a layer at a time. Captures make cycles inside a layer, so it is
swept (Gauss-Seidel) until little mass is still pending. That remainder is dropped, and is the whole of the error.
"""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import UrError
from ..rules import DARK, State
from ..solver.table import Table
from ..support import memory
from ..support.progress import Report
from . import _flow
from ._graph import Graph
from .layers import LayerKey, Layers
from .strategies import Graphs, GraphShape, Strategy, graph_bytes

_DROPPED = 2e-6  # The most mass that all the layers together may drop.
_LARGE_GAME = 1e8  # In cells. A smaller game is cheap to sweep, and drops less, by the square of its size.
_USUAL_STAY = 50  # In plies. Mass that would stay longer in its layer weighs more, by the square, as in the variance.
_NEGLIGIBLE = 1e-20
_PATIENCE = 200  # After so many sweeps in which next to no mass leaves a layer, play is taken never to end.
_SKIPPED = 0.3  # A sweep skips the cells that hold less than this times the mean, since most mass lies in a few.
_MASS_BYTES = 8


class Totals(NamedTuple):
    """One side's expected amounts in a game."""

    plies: float = 0
    earlier_plies: float = 0
    """The sum over its plies of the number played before each. For a game of n plies both sides' make n(n - 1) / 2."""
    captures: float = 0
    passes: float = 0
    decisions: float = 0
    loss: float = 0
    mistakes: float = 0
    extra_rolls: float = 0
    lead_changes: float = 0
    wins: float = 0


class Arrival(NamedTuple):
    """A share of the games begins at an unfinished `state`, after so many `plies`."""

    state: State
    share: float = 1.0
    plies: int = 0


def flow_bytes(layers: Layers, colours: int, every_move: int, cells: int) -> int:
    """The memory that `flow` takes. If a layer's positions lie together, their pages are given back once it is done."""
    held = 0.4 if layers.ranker.lane and memory.can_release() else 1
    return int(held * colours * layers.ranker.slots * _MASS_BYTES) + graph_bytes(layers, every_move, cells)


def flow(
    layers: Layers,
    strategies: Sequence[Strategy],
    solved: Table | None,
    starts: Iterable[Arrival],
    report: Report,
    *,
    judged: Sequence[Strategy] = (None, None),
    colours: int = 2,
) -> NDArray[np.float64]:
    """A row of `Totals` for light and one for dark, who play the two `strategies`.

    With `judged` strategies, the losses are those that these would make in the same positions. Where the sides play
    alike, `colours=1` does half the work, and then only the sum of the rows has a meaning.
    """
    slots = layers.ranker.slots
    offset, buffer = slots * (colours - 1), memory.allocate(colours * slots * _MASS_BYTES)
    pending, totals = np.frombuffer(buffer, np.float32), np.zeros((2, len(Totals._fields)))
    for state, share, plies in starts:
        slot = layers.ranker.index(state.key) + offset * (state.turn is DARK)
        pending[2 * slot : 2 * slot + 2] += share, share * plies
    graphs = Graphs(layers, GraphShape(offset, solved), strategies, judged)
    sweeper = Sweeper(layers, colours)

    def settle(layer: LayerKey, graph: Graph) -> None:
        if not sweeper.settle(layer, functools.partial(_flow.push, graph, pending)):
            state = State.from_key(_flow.fullest(graph, pending), layers.variant)
            raise UrError(f"play may never end: from '{state.notation()}' these agents go round for ever")

    def finish(graph: Graph) -> None:
        totals[:] += [Totals(**side) for side in _flow.finish(graph, pending)]
        for used in _flow.slots(graph, 0), _flow.slots(graph, 1):
            memory.release(buffer, used.start * _MASS_BYTES, used.stop * _MASS_BYTES)
        graphs.recycle(graph)

    layers.in_turn(sweeper.wanted, graphs.build, settle, finish, report)
    return totals


class Sweeper:
    """Decides how long to sweep each layer. With one colour, a layer stands for its mirror image too."""

    def __init__(self, layers: Layers, colours: int) -> None:
        self._layers = layers
        self.wanted = [layer for layer in layers.all if colours == 2 or layer[0] >= layer[1]]
        self._cells = sum(map(layers.sizes.__getitem__, self.wanted))
        self._care = min(sum(layers.sizes.values()) / _LARGE_GAME, 1) ** 2

    def settle(self, layer: LayerKey, push: Callable[[float], tuple[float, float]]) -> bool:
        """Calls `push` until what is pending can add next to nothing to any total. False if it will never drain."""
        cells = self._layers.sizes[layer]
        allowed = _DROPPED * (0.9 * cells / self._cells + 0.1 / len(self.wanted))
        history, left = list[float](), 0.0
        while not self._layers.stopped.is_set():
            left, counted = push(_SKIPPED * left / cells + _NEGLIGIBLE / self._cells)
            # The games that are left are the long ones. Each will stay for about as many plies as this sweep counted
            # for each game that it drained.
            stay = counted / max(history[-1] - left, _NEGLIGIBLE) if history else 0
            if left <= 2 * _NEGLIGIBLE or left * max(stay / _USUAL_STAY, 1) ** 2 <= allowed * self._care:
                break
            history.append(left)
            if len(history) > _PATIENCE and left > 0.9999 * history[-_PATIENCE]:
                return left <= allowed
        return True
