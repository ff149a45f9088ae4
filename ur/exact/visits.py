"""The expected visits to every position in perfect self-play, by the method of flow.py."""

import itertools

import numpy as np
from numpy.typing import NDArray

from ..errors import UrError
from ..rules import State
from ..solver.table import Table
from ..support.progress import Report
from ._visits import SPARE_ENTRIES, PerfectLayer
from .flow import Sweeper
from .layers import LayerKey, Layers


def visits_bytes(layers: Layers, cells: int) -> int:
    """The memory that `perfect_visits` takes for so many `cells`, apart from the table that it returns."""
    cell_bytes = 40 + 8 * len(layers.variant.roll_chances) + 16 * (not layers.ranker.lane)
    return cell_bytes * cells


def perfect_visits(layers: Layers, solved: Table, report: Report) -> NDArray[np.float32]:
    """A table of them, for both colours together. `solved` has passed its checksums."""
    slots, sweeper = layers.ranker.slots, Sweeper(layers, colours=1)
    visits = layers.table(extra=SPARE_ENTRIES * (layers.workers + 2))
    visits[layers.ranker.index(State(layers.variant).key)] = 1
    idle, spares = list[PerfectLayer](), itertools.count(slots + SPARE_ENTRIES, SPARE_ENTRIES)

    def work(layer: LayerKey) -> PerfectLayer:
        try:
            chain = idle.pop()
        except IndexError:
            chain = PerfectLayer(solved, max(layers.sizes.values()), visits, next(spares))
        for part in layers.parts(layer):
            if not layers.stopped.is_set():
                chain.add(*part)
        if not sweeper.settle(layer, chain.push):
            raise UrError(f"perfect play in {layers.variant} lasts too long to follow to its end")
        chain.store()
        return chain

    def finish(chain: PerfectLayer) -> None:
        chain.finish()
        idle.append(chain)

    layers.in_stages(sweeper.wanted, work, finish, report)
    visits[slots:] = 0
    return visits
