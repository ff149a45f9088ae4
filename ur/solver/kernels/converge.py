"""Sweeping a layer until its values are close to the true ones."""

import math
from collections.abc import Callable, Sequence
from typing import Protocol

from ...errors import UrError

MAX_SWEEPS = 100_000
_PATIENCE = 4  # After so many sweeps that gain nothing, the boost is halved.


class Sweepable(Protocol):
    """A layer, as `_layer.pxd` describes it."""

    @property
    def best_boost(self) -> float: ...
    @property
    def is_closed(self) -> bool: ...
    def sweep(self, boost: float) -> float: ...


def converge(layer: Sweepable, tolerance: float, report: Callable[[float], object]) -> int:
    """Sweeps until the estimated error is below `tolerance`, and gives the number of sweeps.

    `report` gets a rising estimate of the fraction done. Sweeps are over-relaxed by the factor 1 + boost, which can
    diverge. So the boost shrinks whenever they stall: without one, they always converge.
    """
    changes = [layer.sweep(0)]
    boost, stalled, done = layer.best_boost, 0, 0.0
    least = changes[0]
    while estimated_error(changes) > tolerance and not layer.is_closed:
        if len(changes) == MAX_SWEEPS:
            raise UrError(f"the values have not converged after {MAX_SWEEPS:,} sweeps, so there is no table")
        changes.append(layer.sweep(boost))
        stalled = 0 if changes[-1] < least else stalled + 1
        least = min(least, changes[-1])
        if stalled == _PATIENCE:
            boost, stalled, least = boost / 2, 0, changes[-1]
        done = max(done, min(math.log(max(least, tolerance)) / math.log(tolerance), 0.95))
        report(done)
    return len(changes)


def estimated_error(changes: Sequence[float]) -> float:
    """How far the values still are from the truth, given the largest change in each sweep so far.

    It sums the changes to come as a geometric series, change * rate / (1 - rate), at the slower of two recent rates.
    """
    if changes[-1] == 0:
        return 0
    if len(changes) < 3:
        return math.inf
    spans = 2, max(2, len(changes) // 4)
    rate: float = max(0.5, *((changes[-1] / changes[-1 - span]) ** (1 / span) for span in spans))
    return changes[-1] * rate / (1 - rate) if rate < 1 else math.inf
