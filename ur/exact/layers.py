"""The positions of a variant, layer by layer, and the threads that work through them.

A side's phase is the progress that it can never lose: the pieces that are home or past the shared lane. A layer is the
positions with one pair of phases. A move stays in its layer or leads to a later one, so layers can be finished in turn.
"""

import itertools
import threading
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ..agents.players import Player
from ..matches.jobs import worker_count
from ..rules import State
from ..solver.ranking import ranker
from ..support import cpu, memory
from ..support.forks import cached_property
from ..support.waiting import in_order
from ._cells import count_cells

LayerKey = tuple[int, int]
"""The numbers of the two sides' phases. A move keeps the mover's or lowers it."""
Part = tuple[NDArray[np.uint32], NDArray[np.uint32]]
"""Some placings of one side and all those of the other, as `Ranker.placings` lists them. Each pair is a block."""

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_MAX_SLOTS = 2**31 - 1000  # Both colours' positions are numbered in 32 bits.
_PADDING = 300  # A block is read in whole registers, which may run past the end of a table.


class Layers:
    """The layers that a game from `start` can reach. `workers` and `calls_python` are as for `worker_count`."""

    def __init__(self, start: State, workers: object, calls_python: bool = False) -> None:
        self.start, self.variant = start, start.variant
        self.ranker, self.workers = ranker(start.variant), worker_count(workers, calls_python=calls_python)
        self._may_shrink = workers is None
        self.stopped = threading.Event()
        self.playing: set[Player] = set()  # Those in use, whose searches a stop must halt.
        if self.ranker.slots > _MAX_SLOTS:
            raise memory.NoRoomError(
                f"{self.variant} has {self.ranker.positions:,} positions, too many to hold in memory"
            )
        self._placings = {phase: np.array(sides, np.uint32) for phase, sides in self.ranker.placings().items()}
        latest = sorted(self.ranker.phases_at(start.key))
        self.all: list[LayerKey] = [
            layer
            for layer in itertools.product(sorted(self._placings), sorted(self._placings))
            if min(layer) <= latest[0] and max(layer) <= latest[1]
        ]

    @cached_property
    def sizes(self) -> dict[LayerKey, int]:
        """The cells of each layer: its positions with a given side to roll."""
        return {layer: sum(count_cells(self.ranker, *part) for part in self.parts(layer)) for layer in self.all}

    def require(self, size: Callable[[int], int], purpose: str) -> None:
        """Raises a NoRoomError unless there is memory for a job. The default number of workers first shrinks to fit.

        `size` gives the job's bytes from the most cells that `in_turn` has in progress at once.
        """

        def needs(workers: int) -> int:
            return size(sum(sorted(self.sizes.values(), reverse=True)[: workers + 1]))

        if self._may_shrink:
            self.workers = cpu.workers_that_fit(self.workers, needs)
        memory.require(needs(self.workers), f"{purpose} in {self.variant}")

    def parts(self, layer: LayerKey, pairs: int = 20_000) -> list[Part]:
        """The layer in pieces of about so many pairs of placings."""
        first, second = self._placings[layer[0]], self._placings[layer[1]]
        size = max(1, pairs // len(second))
        return [(first[start : start + size], second) for start in range(0, len(first), size)]

    def table(self, width: int = 1, extra: int = 0) -> NDArray[np.float32]:
        """Zeros: `width` for each position, then some padding and `extra` more. They take no memory until touched."""
        size = (width * (self.ranker.slots + _PADDING) + extra) * np.float32().itemsize
        return np.frombuffer(memory.allocate(size), np.float32)

    def map(self, work: Callable[[_Item], _Result], items: Iterable[_Item]) -> "closing[Generator[_Result]]":
        """`with` this gives the results in order. Long jobs should watch `stopped`, which leaving early sets."""
        return closing(in_order(work, items, self.workers, self._stop, ahead=16 * self.workers))

    def each_part(self, work: Callable[[Part], _Result], report: Callable[[float], object]) -> list[_Result]:
        """The results of `work` for all the parts of all the layers."""
        # A layer reads the values of its mirror image, so the two are swept together while those are in the cache.
        parts = [part for layer in sorted(self.all, key=sorted) for part in self.parts(layer)]
        results: list[_Result] = []
        with self.map(work, parts) as finished:
            for result in finished:
                results.append(result)
                report(len(results) / len(parts))
        return results

    def in_turn(
        self,
        layers: Iterable[LayerKey],
        build: Callable[[LayerKey], _Result],
        solve: Callable[[LayerKey, _Result], object],
        finish: Callable[[_Result], object],
        report: Callable[[float], object],
        backwards: bool = False,
    ) -> None:
        """Goes through `layers` from the start of the game, or `backwards` from its end.

        Any thread may `build` a layer, and then `solve` it once the layers that it depends on are finished. `finish`
        runs on the calling thread, in a fixed order, so that the number of threads changes no bit.
        """
        ordered = sorted(layers, key=sum, reverse=not backwards)
        finished = {layer: threading.Event() for layer in ordered}
        done, cells = 0, sum(map(self.sizes.__getitem__, ordered))

        def work(place: int) -> _Result:
            layer, built = ordered[place], build(ordered[place])
            # A move changes one side's phase, so it joins only layers that share the other's.
            joined = (one for one in reversed(ordered[:place]) if sum(one) != sum(layer) and set(one) & set(layer))
            for last in itertools.islice(joined, 1):
                while not (finished[last].wait(0.01) or self.stopped.is_set()):
                    pass
            solve(layer, built)
            return built

        with closing(in_order(work, range(len(ordered)), self.workers, self._stop, ahead=self.workers + 1)) as results:
            for layer, result in zip(ordered, results, strict=True):
                finish(result)
                finished[layer].set()
                done += self.sizes[layer]
                report(done / cells)

    def _stop(self) -> None:
        self.stopped.set()
        for player in self.playing.copy():
            player.halt()
