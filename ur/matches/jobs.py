"""Splits numbered work into batches for threads or an executor, and gives back the results in order."""

import sys
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing, contextmanager
from functools import partial
from typing import Any, Generic, TypeVar

from ..agents import Agent
from ..agents.players import Player
from ..errors import UrError
from ..rules import Variant
from ..support.checks import shown
from ..support.cpu import thread_count
from ..support.waiting import in_order

_Output = TypeVar("_Output")

BATCH_SECONDS = 0.03
REMOTE_BATCH_SECONDS = 0.5
REMOTE_WORKERS = 32  # An executor does not say how many it has.
LARGEST_BATCH = 1 << 16


class Job(Generic[_Output]):
    """Work for some agents on any range of numbers. Its results do not depend on where the ranges begin and end."""

    fixed_batch: int | None = None
    """The size of every batch, for work that gains from large ones. Others grow to fit a time."""

    def __init__(self, agents: Sequence[Agent], variant: Variant) -> None:
        self.agents, self.variant = agents, variant
        self._made: list[Player] = []
        self._idle: list[list[Player]] = []

    def run(self, start: int, count: int) -> _Output:
        """Does `count` pieces of work from `start` on."""
        raise NotImplementedError

    @contextmanager
    def players(self) -> Iterator[list[Player]]:
        """Lends a player for each agent. They serve batch after batch, since a new table is slow at first."""
        try:
            players = self._idle.pop()
        except IndexError:
            players = [agent.player(self.variant) for agent in self.agents]
            self._made += players
        yield players
        self._idle.append(players)

    def halt(self) -> None:
        """Asks the batches that are running in this process to give up. The job is of no use afterwards."""
        for player in self._made:
            player.halt()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_made": [], "_idle": []}


def worker_count(workers: object, executor: object = None, *, calls_python: bool) -> int:
    """`workers` checked. By default every core, but one alone for a user's function, which may not be thread-safe."""
    if executor is not None and not isinstance(executor, Executor):
        hint = ": pass its get_executor()" if hasattr(executor, "get_executor") else ""
        raise UrError(f"executor must be a concurrent.futures.Executor, not {shown(executor)}{hint}")
    if workers is not None:
        return thread_count(workers, "workers")
    if executor is not None:
        return max(REMOTE_WORKERS, thread_count())
    return 1 if calls_python else thread_count()


def clock_for(agents: Iterable[Agent]) -> Callable[[], float]:
    """The clock by which to time `agents`.

    A thread's own time leaves out other programs, but Windows counts it coarsely, and a user's code may wait.
    """
    by_the_wall = sys.platform == "win32" or any(agent.calls_python for agent in agents)
    return time.perf_counter if by_the_wall else time.thread_time


def in_batches(
    job: Job[_Output], total: int, workers: int, executor: Executor | None = None
) -> Generator[_Output, None, None]:
    """The results of `job` for the numbers below `total`, a batch at a time. Closing it drops the work that is left."""
    size, wanted_seconds = job.fixed_batch or 1, BATCH_SECONDS if executor is None else REMOTE_BATCH_SECONDS

    def batches() -> Iterator[range]:
        start = 0
        while left := total - start:
            count = min(size, left if job.fixed_batch else -(-left // workers))  # The last ones are shared out evenly.
            yield range(start, start + count)
            start += count

    with closing(in_order(partial(_timed, job), batches(), workers, job.halt, executor)) as results:
        for result, count, seconds in results:
            size = job.fixed_batch or _next_size(count, seconds, wanted_seconds)
            yield result


def _timed(job: Job[_Output], numbers: range) -> tuple[_Output, int, float]:
    started = time.perf_counter()
    return job.run(numbers.start, len(numbers)), len(numbers), time.perf_counter() - started


def _next_size(count: int, seconds: float, wanted_seconds: float) -> int:
    return max(1, min(int(count * wanted_seconds / (seconds + 1e-9)), 16 * count, LARGEST_BATCH))
