"""The positions of a variant, layer by layer, and the threads that work through them."""

import itertools
import threading
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ..agents.players import Player
from ..rules import State, Variant
from ..solver.ranking import ranker
from ..support import memory
from ..support.forks import cached_property
from ..support.waiting import in_order
from ._graph import count_cells

LayerKey = tuple[int, int]
"""The numbers of two sides' phases. A move keeps the mover's or lowers it."""
Part = tuple[NDArray[np.uint32], NDArray[np.uint32]]
"""Some placings of one side and all those of the other, as `Ranker.placings` lists them."""

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_MAX_SLOTS = 2**31 - 1000  # Both colours' positions are numbered in 32 bits.
_PADDING = 300  # A row is read in whole panels, which may run past the end of a table.


class Layers:
    """The layers that a game from `start` can reach, to be worked through on `workers` threads."""

    def __init__(self, start: State, workers: int) -> None:
        self.variant: Variant = start.variant
        self.ranker, self.workers = ranker(start.variant), workers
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
        """The cells of each layer."""
        return {layer: sum(count_cells(self.ranker, *part) for part in self.parts(layer)) for layer in self.all}

    def parts(self, layer: LayerKey, pairs: int = 20_000) -> list[Part]:
        """The layer in pieces of about so many pairs of placings."""
        first, second = self._placings[layer[0]], self._placings[layer[1]]
        size = max(1, pairs // len(second))
        return [(first[start : start + size], second) for start in range(0, len(first), size)]

    def table(self, width: int = 1) -> NDArray[np.float32]:
        """Zeros, `width` for each position and a few more. They take no memory until they are touched."""
        size = width * (self.ranker.slots + _PADDING) * np.float32().itemsize
        return np.frombuffer(memory.allocate(size), np.float32)

    def map(self, work: Callable[[_Item], _Result], items: Iterable[_Item]) -> "closing[Generator[_Result]]":
        """`with` this gives the results in order. Long jobs should watch `stopped`, which leaving early sets."""
        return closing(in_order(work, items, self.workers, self._stop, ahead=self.workers + 1))

    def _stop(self) -> None:
        self.stopped.set()
        for player in self.playing.copy():
            player.halt()


def stages(layers: Iterable[LayerKey]) -> list[list[LayerKey]]:
    """The layers from the start of the game to its end. No move joins two of one stage."""
    return [list(stage) for _, stage in itertools.groupby(sorted(layers, key=sum, reverse=True), sum)]
