"""Training a network, and rounding it to the integers that the search uses."""

from collections.abc import Callable
from typing import SupportsIndex

import numpy as np

from ..evaluation.net import UNITS, WIDTH, Net, assembled
from ..evaluation.windows import layout
from ..rules import Variant, seed_stream
from ..solver import policy
from ..solver.table import Table
from ..support import cpu
from ..support.checks import checked_progress, integer
from ._examples import Examples
from ._windows import HEAD, windows_for

DEFAULT_DECISIONS = 100_000_000
MAX_DECISIONS = 100_000_000_000

_BATCH = 4096  # decisions between changes of pace
_REPORT_BATCHES = 8
_WARM_UP = 0.01
_SOLVING_SHARE = 0.1
_LARGEST_SUM = 23_170  # Four products of these fit in 32 bits.
_USUAL_WEIGHT = 100  # Finer steps would only make the file larger.


def train(
    variant: Variant | str = "finkel",
    *,
    seed: SupportsIndex = 1,
    decisions: SupportsIndex = DEFAULT_DECISIONS,
    progress: Callable[[float], object] | None = None,
) -> Net:
    """A new network for `variant`, which is solved first if need be. The same arguments give the same weights.

    It learns from so many `decisions`. `progress` is called with the fraction done.
    """
    variant, seed = Variant.named(variant), integer(seed, "seed", -(2**64), 2**64)
    decisions = integer(decisions, "decisions", 1, MAX_DECISIONS)
    report = checked_progress(progress)
    solution = policy.require(variant, policy.Wait.MINUTES, progress=lambda done: report(_SOLVING_SHARE * done))
    table = Table(variant, np.array(solution._verify().values).data)  # NumPy's large pages make look-ups faster.
    examples = Examples(table, seed_stream(2 * seed), for_net=True)
    windows = windows_for(variant)
    shape = layout(variant, windows, HEAD)
    trainer = cpu.load("ur.training._trainer").Trainer(shape, seed_stream(2 * seed + 1))
    batches = -(-decisions // _BATCH)
    for batch in range(batches):
        middle = (batch + 0.5) / batches
        examples.revisit(trainer.learn(examples.batch(_BATCH), min(middle / _WARM_UP, 1) * (1 - middle)))
        if batch % _REPORT_BATCHES == 0:
            report(1 - (1 - _SOLVING_SHARE) * (1 - middle))
    report(1.0)
    header = {"variant": variant.name, "windows": windows, "head": HEAD, "seed": seed, "decisions": decisions}
    return assembled(header, *_rounded(shape.starts, *trainer.weights()))


def _rounded(starts: list[int], row_floats: bytes, head_floats: bytes) -> tuple[list[float], bytes, bytes]:
    """The heads, and the low and high bytes of the rows as integers."""
    rows = np.frombuffer(row_floats, np.float32).astype(float).reshape(-1, WIDTH)
    heads = np.frombuffer(head_floats, np.float32).astype(float).reshape(-1, UNITS + 3, UNITS)
    windows = np.split(rows, starts[1:-1])
    highest, lowest = sum(window.max(0) for window in windows), sum(window.min(0) for window in windows)
    safe = (_LARGEST_SUM - len(windows)) / np.maximum(highest, -lowest).max()
    scale = min(safe, _USUAL_WEIGHT / np.median(abs(rows[rows != 0])))
    whole = np.rint(rows * scale).astype(np.int32)
    paired = whole.reshape(-1, 2, UNITS).swapaxes(1, 2)  # The search multiplies and adds neighbouring columns.
    stored = paired << 1 ^ paired >> 31
    heads[:, [*range(UNITS), -1]] /= scale * scale  # what the units are multiplied by
    return heads.ravel().tolist(), stored.astype(np.uint8).tobytes(), (stored >> 8).astype(np.uint8).tobytes()
