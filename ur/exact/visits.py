"""The expected visits to every position in perfect self-play, by the method of flow.py."""

import functools
import itertools

import numpy as np
from numpy.typing import NDArray

from ..errors import UrError
from ..rules import State
from ..solver.table import Table
from ..support import memory
from ..support.progress import Report
from ._visits import SPARE_ENTRIES, PerfectLayer
from .flow import Sweeper
from .layers import LayerKey, Layers

_MAX_INDEX = 2**31 - 2**17  # An index has 31 bits, and the spare ones come after the table.


def visits_bytes(layers: Layers, colours: int, cells: int) -> int:
    """The memory that `perfect_visits` takes, with so many `cells` in progress."""
    cell_bytes = 40 + 8 * len(layers.variant.roll_chances) + 44 * (not layers.ranker.lane)
    return colours * layers.ranker.slots * np.float32().itemsize + cell_bytes * cells


def perfect_visits(layers: Layers, solved: Table, colours: int, report: Report) -> list[NDArray[np.float32]]:
    """One table of them for both colours together, or with 2 `colours`, light's and dark's. `solved` is verified."""
    slots, sweeper = layers.ranker.slots, Sweeper(layers, colours)
    if colours * slots > _MAX_INDEX:
        raise memory.NoRoomError(f"{layers.variant} has too many positions to tell the colours apart")
    layers.require(functools.partial(visits_bytes, layers, colours), "an exact comparison")
    visits = layers.table(colours, extra=SPARE_ENTRIES * (layers.workers + 2))
    visits[layers.ranker.index(State(layers.variant).key)] = 1
    idle, spares = list[PerfectLayer](), itertools.count(colours * slots + SPARE_ENTRIES, SPARE_ENTRIES)

    def build(layer: LayerKey) -> PerfectLayer:
        try:
            chain = idle.pop()
        except IndexError:
            chain = PerfectLayer(solved, max(layers.sizes.values()), visits, (colours - 1) * slots, next(spares))
        for part in layers.parts(layer):
            if not layers.stopped.is_set():
                chain.add(*part)
        return chain

    def settle(layer: LayerKey, chain: PerfectLayer) -> None:
        if not sweeper.settle(layer, chain.push):
            raise UrError(f"perfect play in {layers.variant} lasts too long to follow to its end")
        chain.store()

    def finish(chain: PerfectLayer) -> None:
        chain.finish()
        idle.append(chain)

    layers.in_turn(sweeper.wanted, build, settle, finish, report)
    return [visits[colour * slots :] for colour in range(colours)]
