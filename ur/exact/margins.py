"""Proves a net's margins: how far the move of a deep search can trail at a shallow depth, in any position and roll.

The sweeps give the values of every position at each depth in turn, to the same bits as the search. So the move that
each depth chooses is known everywhere, and a margin is simply a maximum. evaluation/margins.pxd says how they are kept.
"""

import numpy as np
from numpy.typing import NDArray

from ..evaluation import net as nets
from ..evaluation.compiled import JUDGING_DEPTHS
from ..rules import State
from ..support import cpu, memory
from ..support.progress import Report, shares
from .layers import Layers, Part
from .sweeps import TABLE_BYTES, Sweeps

PROVEN_DEPTH = 9


def proven(net: nets.Net, report: Report) -> nets.Net:
    """`net` with its margins. Raises a NoRoomError at once if the game does not fit in memory."""
    nets.check_can_hold_margins(net)
    layers, build = Layers(State(net.variant), None), cpu.load("ur.exact._margins")
    judges = len(JUDGING_DEPTHS)
    memory.require((2 + judges) * TABLE_BYTES * layers.ranker.slots, f"proving the margins of {net.variant}")
    steps = iter(shares(report, 2, *[1, 3] * (PROVEN_DEPTH - 1)))
    sweeps = Sweeps(layers, net.compiled_for(net.variant), next(steps))
    shallow: list[NDArray[np.float32]] = []
    codes = np.zeros((judges, net._rows), np.uint8)

    def widened(part: Part) -> NDArray[np.uint8]:
        found = np.zeros_like(codes)
        build.widen(layers.ranker, net.compiled_for(net.variant), *part, sweeps.values, shallow, found)
        return found

    while sweeps.depth < PROVEN_DEPTH:
        if sweeps.depth in JUDGING_DEPTHS:
            shallow.append(sweeps.values.copy())
        sweeps.sweep(next(steps))
        codes = np.maximum.reduce([codes, *sweeps.each_part(widened, next(steps))])
    return nets.with_margins(net, PROVEN_DEPTH, *map(bytes, codes))
