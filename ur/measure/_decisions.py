"""Puts decisions to an agent, and scores its answers against a solution."""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..agents import Agent
from ..agents.batching import BATCH, Batched
from ..agents.players import SearchPlayer
from ..matches.jobs import Job, clock_for, in_batches
from ..matches.statistics import GroupedMean
from ..rules import Variant
from ..solver import Solution
from . import _answers


class DecisionResults(NamedTuple):
    """An agent's moves at some decisions, and what they cost to find."""

    losses: NDArray[np.float64]
    """Zeros where there is no solution. Empty if the job was halted."""
    seconds: float
    nodes: int
    table_hits: int


class DecisionJob(Job[DecisionResults]):
    """Asks an agent for its moves at `keys`, by their indices."""

    def __init__(
        self, agent: Agent, variant: Variant, keys: NDArray[np.uint64], stream: int, solution: Solution | None
    ) -> None:
        super().__init__([agent], variant)
        self.keys, self.stream = keys, stream ^ agent.salt
        self.table = None if solution is None else solution.compiled_for(variant)
        self.clock = clock_for([agent])

    def batches(self, workers: int) -> Generator[DecisionResults, None, None]:
        """The results for all the keys, in order."""
        if isinstance(self.agents[0], Batched):  # It gets full batches from the first.
            return (self.run(start, BATCH) for start in range(0, len(self.keys), BATCH))
        return in_batches(self, len(self.keys), workers)

    def run(self, start: int, count: int) -> DecisionResults:
        keys = self.keys[start : start + count]
        losses = np.zeros(len(keys))
        with self.players() as (player,):
            started = self.clock()
            sources = _answers.decide(player, self.stream, start, keys)
            seconds = self.clock() - started
            nodes, table_hits = player.take_counts() if isinstance(player, SearchPlayer) else (0, 0)
        if player.halted:
            return DecisionResults(losses[:0], 0, 0, 0)
        if self.table is not None:
            _answers.fill_losses(self.table, keys, sources, losses)
        return DecisionResults(losses, seconds, nodes, table_hits)


def by_game(losses: NDArray[np.float64], games: NDArray[np.int64]) -> GroupedMean:
    """The losses at some decisions, grouped by the games in which they arose."""
    return GroupedMean(np.bincount(games, losses), np.bincount(games))
