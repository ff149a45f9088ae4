"""Training a network, and rounding it to the integers that the search uses."""

from collections.abc import Callable
from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

from ..evaluation.net import UNITS, WIDTH, Net, assembled
from ..evaluation.windows import numbering
from ..rules import Variant, seed_stream
from ..solver import policy
from ..support import cpu
from ..support.checks import checked_progress, integer
from ._examples import Examples
from ._windows import windows_for

DEFAULT_DECISIONS = 100_000_000
MAX_DECISIONS = 100_000_000_000

_STEP_BATCHES = 64  # between changes of pace, reports of progress and chances for Ctrl-C
_WARM_UP = 0.01
_SOLVING_SHARE = 0.1


def train(
    variant: Variant | str = "finkel",
    *,
    seed: SupportsIndex = 1,
    decisions: SupportsIndex = DEFAULT_DECISIONS,
    progress: Callable[[float], object] | None = None,
) -> Net:
    """A new network for `variant`, which is solved first if need be. The same arguments give the same weights.

    It learns from so many `decisions`, none of them used twice. `progress` is called with the fraction done.
    """
    variant, seed = Variant.named(variant), integer(seed, "seed", -(2**64), 2**64)
    decisions = integer(decisions, "decisions", 1, MAX_DECISIONS)
    report = checked_progress(progress)
    solution = policy.require(variant, policy.Wait.MINUTES, progress=lambda done: report(_SOLVING_SHARE * done))
    examples = Examples(solution._compiled_for(variant), seed_stream(2 * seed), forced=True)
    windows = windows_for(variant)
    starts, shares = numbering(variant, [window.split() for window in windows])
    rows = np.zeros((starts[-1], WIDTH), np.float32)
    kernel = cpu.load("ur.training._trainer")
    trainer = kernel.Trainer(examples, shares, rows, np.zeros(len(rows), np.float32), seed_stream(2 * seed + 1))
    batches = -(-decisions // kernel.BATCH)
    for first in range(0, batches, _STEP_BATCHES):
        last = min(first + _STEP_BATCHES, batches)
        middle = (first + last) / 2 / batches
        trainer.run(last - first, min(middle / _WARM_UP, 1) * (1 - middle))
        report(1 - (1 - _SOLVING_SHARE) * (1 - last / batches))
    header = {"variant": variant.name, "windows": windows, "seed": seed, "decisions": decisions}
    return assembled(header, *_rounded(rows, starts, np.frombuffer(trainer.dense_weights(), np.float32)))


def _rounded(
    rows: NDArray[np.float32], starts: list[int], dense: NDArray[np.float32]
) -> tuple[list[float], bytes, bytes]:
    """The layers, and the low and high bytes of the rows, at the largest scale at which no sum can overflow."""
    hidden, bias, output, direct, offset = np.split(dense.astype(float), UNITS * (UNITS + np.arange(4)))
    windows = np.split(rows.astype(float), starts[1:-1])
    windows[int(np.argmin(np.diff(starts)))] += offset
    highest, lowest = sum(window.max(0) for window in windows), sum(window.min(0) for window in windows)
    scale = (np.iinfo(np.int16).max - len(windows)) / np.maximum(highest, -lowest).max()
    whole = np.rint(np.concatenate(windows) * scale).astype(np.int32)
    paired = whole.reshape(-1, 2, 2, UNITS).swapaxes(2, 3)  # The search multiplies and adds neighbouring columns.
    stored = paired << 1 ^ paired >> 31
    layers = np.concatenate([hidden / scale**2, bias, output, direct / scale**2])
    return layers.tolist(), stored.astype(np.uint8).tobytes(), (stored >> 8).astype(np.uint8).tobytes()
