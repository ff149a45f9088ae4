"""Sweeping a layer until its values are known to be close to the true ones."""

import os
from collections.abc import Callable

from ..errors import UrError
from ._layer import Layer

MAX_SWEEPS = 100_000


def converge(layer: Layer, tolerance: float, noise: float, report: Callable[[float], None]) -> int:
    """Sweeps until the estimated error is below `tolerance`, and gives the number of sweeps."""
    changes: list[float] = []
    while not layer.is_closed:
        changes.append(layer.sweep())
        if changes[-1] <= noise:
            break
        if len(changes) > 2:
            rate = max(changes[-1] / changes[-2], changes[-2] / changes[-3])
            if rate < 1 and changes[-1] * rate / (1 - rate) < tolerance:
                break
        if len(changes) == MAX_SWEEPS:
            raise UrError(f"the values have not converged after {MAX_SWEEPS:,} sweeps")
    if os.environ.get("SHOW") and layer.positions > int(os.environ["SHOW"]):
        print(layer.key, layer.positions, " ".join(f"{c:.1e}" for c in changes))
    return len(changes)
