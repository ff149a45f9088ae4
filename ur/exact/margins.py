"""Proves a net's margins: how far the move of a deep search can trail at a shallow depth, in any position and roll.

The sweeps give the values of every position at each depth in turn, to the same bits as the search. So the move that
each depth chooses is known everywhere, and a margin is simply a maximum. evaluation/margins.pxd says how they are kept.
"""

import numpy as np
from numpy.typing import NDArray

from ..evaluation import net as nets
from ..evaluation.net import Span
from ..rules import State
from ..support import cpu, memory
from ..support.progress import Report, shares
from .layers import Layers, Part
from .sweeps import TABLE_BYTES, Sweeps

PROVEN_DEPTH = 9
# The nearer a search's depth is to the screening's, the narrower its margins. Depths that are much used have their own.
_SERVED = {
    1: [(2, 2), (3, 3), (4, 5), (6, 9)],
    2: [(3, 3), (4, 5)],
    3: [(4, 4), (5, 5), (6, 9)],
    4: [(5, 5), (6, 9)],
}
SPANS = [Span(screen, *depths) for screen, served in _SERVED.items() for depths in served]


def proven(net: nets.Net, report: Report) -> nets.Net:
    """`net` with its margins. Raises a NoRoomError at once if the game does not fit in memory."""
    nets.check_can_hold_margins(net)
    layers, build = Layers(State(net.variant), None), cpu.load("ur.exact._margins")
    rows, evaluator = nets.row_count(net), net.compiled_for(net.variant)
    memory.require((2 + len(_SERVED)) * TABLE_BYTES * layers.ranker.slots, f"proving the margins of {net.variant}")
    steps = iter(shares(report, 2, *[1, 3] * (PROVEN_DEPTH - 1)))
    sweeps = Sweeps(layers, evaluator, next(steps))
    shallow: dict[int, NDArray[np.float32]] = {}
    tables = {span: np.zeros(rows, np.uint8) for span in SPANS}

    def widened(part: Part) -> NDArray[np.uint8]:
        found = np.zeros((len(served), rows), np.uint8)
        screenings = {span.screen: shallow[span.screen] for span in served}
        build.widen(layers.ranker, evaluator, *part, sweeps.values, screenings, found)
        return found

    while sweeps.depth < PROVEN_DEPTH:
        if sweeps.depth in _SERVED:
            shallow[sweeps.depth] = sweeps.values.copy()
        sweeps.sweep(next(steps))
        served = [span for span in SPANS if span.first <= sweeps.depth <= span.last]
        for span, codes in zip(served, np.maximum.reduce(layers.each_part(widened, next(steps))), strict=True):
            tables[span] = np.maximum(tables[span], codes)
    return nets.with_margins(net, {span: bytes(codes) for span, codes in tables.items()})
