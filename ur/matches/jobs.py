"""Splits numbered work into batches for threads or an executor, and gives back the results in order."""

import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from ..agents import Agent
from ..agents.players import Player
from ..errors import UrError
from ..rules import Variant
from ..support.checks import shown
from ..support.cpu import thread_count
from ..support.waiting import result_of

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
            players = [agent._player(self.variant) for agent in self.agents]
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
    by_the_wall = sys.platform == "win32" or any(agent._calls_python for agent in agents)
    return time.perf_counter if by_the_wall else time.thread_time


def in_batches(
    job: Job[_Output], total: int, workers: int, executor: Executor | None = None
) -> Generator[_Output, None, None]:
    """The results of `job` for the numbers below `total`, a batch at a time. Closing it drops the work that is left."""
    if executor is not None:
        yield from _submitted(job, total, workers, executor, REMOTE_BATCH_SECONDS)
    elif workers > 1:
        with ThreadPoolExecutor(workers, "ur") as threads:
            yield from _submitted(job, total, workers, threads, BATCH_SECONDS)
    else:
        start, size = 0, job.fixed_batch or 1
        while start < total:
            result, count, seconds = _timed(job, start, min(size, total - start))
            start, size = start + count, job.fixed_batch or _next_size(count, seconds, BATCH_SECONDS)
            yield result


def _submitted(
    job: Job[_Output], total: int, workers: int, executor: Executor, batch_seconds: float
) -> Iterator[_Output]:
    pending: deque[Future[tuple[_Output, int, float]]] = deque()
    start, size = 0, job.fixed_batch or 1
    try:
        while pending or start < total:
            while start < total and len(pending) < 2 * workers:
                count = min(size, total - start if job.fixed_batch else -((start - total) // workers))
                pending.append(executor.submit(_timed, job, start, count))
                start += count
            result, count, seconds = result_of(pending[0])
            pending.popleft()
            size = job.fixed_batch or _next_size(count, seconds, batch_seconds)
            yield result
    finally:
        running = [future for future in pending if not future.cancel()]
        while isinstance(executor, ThreadPoolExecutor) and wait(running, timeout=0.005).not_done:
            job.halt()


def _timed(job: Job[_Output], start: int, count: int) -> tuple[_Output, int, float]:
    started = time.perf_counter()
    return job.run(start, count), count, time.perf_counter() - started


def _next_size(count: int, seconds: float, wanted_seconds: float) -> int:
    return max(1, min(int(count * wanted_seconds / (seconds + 1e-9)), 16 * count, LARGEST_BATCH))
