"""The agent that beats a given one most often.

With the rival's moves fixed, the game is a Markov decision process. Value iteration solves it a layer at a time, from
the end of the game backwards, with the solver's stopping rule.
"""

import os
import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from .. import agents
from ..agents.players import Player
from ..errors import UrError
from ..rules import State, Variant
from ..solver.kernels.converge import converge
from ..solver.table import Table
from ..support.naming import public
from ..support.progress import Report, checked_progress, shares
from . import strategies
from ._bellman import pull
from ._graph import Graph
from .layers import LayerKey, Layers
from .lookup import LookupPlayer
from .strategies import Graphs, GraphShape, Strategy

_Values = tuple[NDArray[np.float32], NDArray[np.float32]]
_Tables = list[_Values]

_BYTES = 8  # The memory that a position takes: a float for either side to roll.
_TOLERANCE = 5e-6

# A worker process is sent an agent again for each batch of games, so it keeps the tables of the last that it met.
_unpickled: dict[str, _Tables] = {}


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


def _values(layers: Layers, rival: Strategy, solved: Table | None, dark: bool, report: Report) -> _Values:
    """The responder's win chance, less one half, where it is about to roll, and where `rival` is."""
    slots, values = layers.ranker.slots, layers.table(2)
    values[2 * slots : 2 * slots + 2] = 0.5, -0.5  # Two slots past the positions stand for a won game and a lost one.
    perfect = solved if rival is None else None
    shape = GraphShape(offset=slots, solved=perfect, first_dark=dark, responding=True)
    graphs = Graphs(layers, shape, playing=[None, rival])  # The responder has no player: its choices are open.

    def solve(layer: LayerKey, graph: Graph) -> None:
        converge(_Sweeping(graph, values, layers), _TOLERANCE, lambda done: None)

    layers.in_turn(layers.all, graphs.build, solve, graphs.recycle, report, backwards=True)
    return values[:slots], values[slots:]


@public()
class _BestResponse(agents.Agent):
    """Plays by tables that its rival and its rules determine, so a pickle holds only those."""

    def __init__(self, rival: agents.Agent, variant: Variant) -> None:
        super().__init__(agents.RESPONSE_PREFIX + rival.name, None)
        self._rival, self._variant, self._token = rival, variant, secrets.token_hex(8)
        self._tables: _Tables = []
        self._locks: dict[int, threading.Lock] = {}  # By process, as a forked child may inherit one that is held.

    def work_out(self, workers: object, report: Report) -> None:
        rival, variant = self._rival, self._variant
        layers = Layers(State(variant), workers, strategies.asks_python(rival, variant))
        solved = strategies.table_of_perfect(rival, variant)

        def size(cells: int) -> int:
            tables = (1 + rival.sees_colour) * layers.ranker.slots * _BYTES
            return tables + strategies.graph_bytes(layers, 1 + rival.chooses_at_random, cells)

        strategies.require_room(layers, [rival], solved, size, "a best response")
        strategies.warn_of_calls([rival], layers)
        sweeping, solving = shares(report, strategies.effort(rival, variant, solved), 60)
        strategy = strategies.strategy(rival, layers, solved, sweeping)
        colours = 2 if strategy and strategy.sees_colour else 1
        steps = shares(solving, *[1] * colours)
        self._tables[:] = [_values(layers, strategy, solved, bool(dark), step) for dark, step in enumerate(steps)]

    def _compile(self, variant: Variant) -> Player:
        if variant is not self._variant:
            raise UrError(f"{self.name} was worked out for {self._variant}, so it cannot play {variant}")
        with self._locks.setdefault(os.getpid(), threading.Lock()):
            if not self._tables:
                self.work_out(None, lambda done: None)
        return LookupPlayer(variant, self._tables[0], self._tables[-1], 1, False)

    @property
    def sees_colour(self) -> bool:
        return self._rival.sees_colour

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_tables", "_locks")}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        if saved["_token"] not in _unpickled:
            _unpickled.clear()
        vars(self).update(saved, _tables=_unpickled.setdefault(saved["_token"], []), _locks={})


def best_response(
    rival: agents.AgentLike,
    variant: Variant | str = "finkel",
    *,
    workers: SupportsIndex | None = None,
    progress: Callable[[float], object] | None = None,
) -> agents.Agent:
    """Return the agent with the highest win chance against `rival`.

    Perfect play assumes a perfect opponent, and an agent that knows its rival's habits does better. It plays either
    colour from any position of `variant`, and refuses other rules. `forecast` gives its win chance, which is the usual
    measure of how exploitable the rival is. It pickles as its rival and its rules, and works its tables out again when
    it is first used.

    Parameters
    ----------
    rival : Agent, str or callable
        As for `forecast`. One that may play the two colours differently takes twice the time and memory.
    variant : Variant or str, default "finkel"
    workers : int, optional
        Threads, as for `forecast`.
    progress : callable, optional
        Called with the fraction done.

    Raises
    ------
    UrError
        If the tables will not fit in memory, or `rival` has a time limit or chooses at random by itself.

    Examples
    --------
    >>> rules = "finkel,pieces=2"
    >>> response = ur.best_response("greedy", rules)
    >>> response.name
    'best-response:greedy'
    >>> [round(ur.forecast(agent, "greedy", rules).win_chance, 3) for agent in (response, "perfect")]
    [0.66, 0.651]
    """
    found = _BestResponse(strategies.require_untimed(agents.as_agent(rival)), Variant.named(variant))
    found.work_out(workers, checked_progress(progress))
    return found
