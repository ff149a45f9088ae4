"""Sweeping a layer until its values are close to the true ones."""

import math
from collections.abc import Callable, Sequence
from typing import Protocol

from ...errors import UrError

MAX_SWEEPS = 100_000
_PATIENCE = 4  # After so many sweeps that gain nothing, the boost is halved.
_LEAST_BOOST = 1e-3  # A smaller one makes no difference.
_LONG_STALL = 50  # After so many sweeps that gain nothing, rounding errors may be keeping the values in a cycle.
_DAMPING = -0.25  # A boost that makes such a cycle die down.
_ROUNDING = 1 / 32  # As a share of the tolerance, a change that is only a few units in a value's last place.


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
    diverge. So the boost shrinks whenever they stall: without one, they converge in exact arithmetic. In floating
    point they may instead cycle for ever. That is damped by under-relaxation, and accepted once it is as small as the
    rounding itself.
    """
    changes = [layer.sweep(0)]
    boost, stalled, done = layer.best_boost, 0, 0.0
    least = changes[0]
    while estimated_error(changes) > tolerance and not layer.is_closed:
        if len(changes) == MAX_SWEEPS:
            raise UrError(f"the values have not converged after {MAX_SWEEPS:,} sweeps, so there is no table")
        changes.append(layer.sweep(boost))
        # A boost can also leave an oscillation that only just decays, so with one, a gain must be a clear one.
        stalled = 0 if changes[-1] < least * (0.99 if boost > _LEAST_BOOST else 1) else stalled + 1
        least = min(least, changes[-1])
        if stalled == _PATIENCE and boost > _LEAST_BOOST:
            boost, stalled, least = boost / 2, 0, changes[-1]
        elif stalled >= _LONG_STALL:
            if boost == _DAMPING and changes[-1] <= _ROUNDING * tolerance:
                break
            boost, stalled, least = _DAMPING, 0, changes[-1]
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
