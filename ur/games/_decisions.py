"""Puts decisions to an agent, and scores its answers against a solution."""

import time
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..solver import Solution
from ..variant import Variant
from . import _playout
from ._jobs import Job
from ._players import Perfect, Searching
from ._statistics import Groups
from .agents import Agent


class Answers(NamedTuple):
    """An agent's moves at some decisions, and what they cost to find."""

    losses: NDArray[np.float64]
    """Zeros where there is no solution."""
    seconds: float
    nodes: int
    table_hits: int


class Exam(Job[Answers]):
    """Asks an agent for its moves at `keys`, by their indices."""

    def __init__(
        self, agent: Agent, variant: Variant, keys: NDArray[np.uint64], stream: int, solution: Solution | None
    ) -> None:
        super().__init__()
        self.agent, self.variant, self.keys, self.stream = agent, variant, keys, stream ^ agent._salt
        self.referee = None if solution is None else Perfect(variant, solution)
        self._idle = [agent._player(variant)]  # Players are used again, since a new table is slow at first.

    def run(self, start: int, count: int) -> Answers:
        try:
            player = self._idle.pop()
        except IndexError:
            player = self.agent._player(self.variant)
        keys, sources, losses = self.keys[start : start + count], np.zeros(count, np.int64), np.zeros(count)
        with self.using(player):
            started = time.perf_counter()
            _playout.decide(player, self.stream, start, keys, sources)
            seconds = time.perf_counter() - started
        nodes, table_hits = player.take_counts() if isinstance(player, Searching) else (0, 0)
        self._idle.append(player)
        if self.referee is not None:
            _playout.weigh(self.referee, keys, sources, losses)
        return Answers(losses, seconds, nodes, table_hits)


def by_game(losses: NDArray[np.float64], games: NDArray[np.int64]) -> Groups:
    """The losses at some decisions, grouped by the games in which they arose."""
    return Groups(np.bincount(games, losses), np.bincount(games))
