"""The agent that beats a given one most often."""

import os
import secrets
import threading
from collections.abc import Callable
from typing import Any, Self, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from .. import agents
from ..agents.players import Player
from ..errors import UrError
from ..rules import State, Variant
from ..support.naming import public
from ..support.progress import Report, checked_progress, shares
from . import response, strategies
from .layers import Layers
from .lookup import LookupPlayer

_Tables = list[tuple[NDArray[np.float32], NDArray[np.float32]]]

# A worker process is sent an agent again for each batch of games, so it keeps the tables of the last that it met.
_unpickled: dict[str, _Tables] = {}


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
            tables = (1 + rival._sees_colour) * layers.ranker.slots * response.BYTES
            return tables + strategies.graph_bytes(layers, 1 + rival._chooses_at_random, cells)

        strategies.require_room(layers, [rival], solved, size, "a best response")
        strategies.warn_of_calls([rival], layers)
        sweeping, solving = shares(report, strategies.effort(rival, variant, solved), 60)
        strategy = strategies.strategy(rival, layers, solved, sweeping)
        steps = shares(solving, *[1] * (1 + bool(strategy and strategy._sees_colour)))
        self._tables[:] = [
            response.response_values(layers, strategy, solved, bool(dark), step) for dark, step in enumerate(steps)
        ]

    def _compile(self, variant: Variant) -> Player:
        if variant is not self._variant:
            raise UrError(f"{self.name} was worked out for {self._variant}, so it cannot play {variant}")
        with self._locks.setdefault(os.getpid(), threading.Lock()):
            if not self._tables:
                self.work_out(None, lambda done: None)
        return LookupPlayer(variant, self._tables[0], self._tables[-1], 1, False)

    @property
    def _sees_colour(self) -> bool:
        return self._rival._sees_colour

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
