"""Training a network, and rounding it to the integers that the search uses."""

import warnings
from collections.abc import Callable
from contextlib import closing
from typing import Any, SupportsIndex

import numpy as np

from ..evaluation import kept
from ..evaluation.compiled import CompiledEvaluator, for_net
from ..evaluation.net import UNITS, VERSION, WIDTH, Net, assembled
from ..evaluation.windows import Layout, layout
from ..exact.margins import proven
from ..rules import Variant, seed_stream
from ..solver import on_demand
from ..support import cpu
from ..support.checks import flag, integer
from ..support.memory import NoRoomError
from ..support.progress import checked_progress, shares
from ._windows import HEAD, windows_for
from .teachers import BATCH, by_self_play, by_solution, wait_for_teacher

DEFAULT_DECISIONS = 100_000_000
MAX_DECISIONS = 100_000_000_000

_REPORT_BATCHES = 8
_WARM_UP = 0.01
_LARGEST_SUM = 23_170  # Four products of these fit in 32 bits.
_USUAL_WEIGHT = 100  # Finer steps would only make the file larger.


def train(
    variant: Variant | str = "finkel",
    *,
    seed: SupportsIndex = 1,
    decisions: SupportsIndex = DEFAULT_DECISIONS,
    solution: on_demand.SolutionLike = None,
    keep: bool = False,
    margins: bool = True,
    progress: Callable[[float], object] | None = None,
) -> Net:
    """Return a new network for `variant`. The same arguments give the same weights.

    It needs no extra package, and memory for a copy of the solved table.

    Parameters
    ----------
    variant : Variant or str, default "finkel"
    seed : int, default 1
        Fixes the first weights and the games that it learns from.
    decisions : int, default 100 million
        How many to learn from. The default takes about a minute on one core.
    solution : Solution or bool, optional
        The teacher. By default the game is solved if need be. With False, or under rules too large to solve, the
        network learns by self-play.
    keep : bool, default False
        Store it in the data folder, to serve as "net" under rules for which none ships. A network that it replaces is
        renamed, with a warning that says to what.
    margins : bool, default True
        Prove the margins that make its searches faster, with the same answers. That takes 24 bytes of memory for each
        position of the game, and is skipped with a warning where there is not so much.
    progress : callable, optional
        Called with the fraction done.

    Examples
    --------
    >>> ur.train("finkel,pieces=2", decisions=10_000)
    <ur.Net for finkel,pieces=2>
    """
    variant, seed = Variant.named(variant), integer(seed, "seed", -(2**64), 2**64)
    decisions = integer(decisions, "decisions", 1, MAX_DECISIONS)
    keep, margins = flag(keep, "keep"), flag(margins, "margins")
    solving, learning, proving = shares(checked_progress(progress), 1, 8, margins)
    if keep:
        kept.check_can_keep(variant)
    solved = on_demand.find(variant, wait_for_teacher(variant), solution, solving)
    windows = windows_for(variant)
    shape = layout(variant, windows, HEAD)
    trainer = cpu.load("ur.training._trainer").Trainer(shape, seed_stream(2 * seed + 1))
    batches = -(-decisions // BATCH)
    if solved is None:
        supply = by_self_play(variant, seed_stream(2 * seed), batches, lambda: _compiled(variant, shape, trainer))
    else:
        supply = by_solution(solved, seed_stream(2 * seed), batches)
    with closing(supply):
        for batch, (examples, revisit) in enumerate(supply):
            middle = (batch + 0.5) / batches
            revisit(trainer.learn(examples, min(middle / _WARM_UP, 1) * (1 - middle)))
            if batch % _REPORT_BATCHES == 0:
                learning(middle)
    learning(1.0)
    header = {"variant": variant.name, "windows": windows, "head": HEAD, "seed": seed, "decisions": decisions}
    net = assembled(header | ({} if solved else {"self_play": True}), *_rounded(shape.starts, *trainer.weights()))
    if margins:
        try:
            net = proven(net, proving)
        except NoRoomError as error:
            warnings.warn(f"the network has no proven margins, so its searches are slower: {error}", stacklevel=2)
            proving(1.0)
    if keep:
        kept.keep(net)
    return net


def _compiled(variant: Variant, shape: Layout, trainer: Any) -> CompiledEvaluator:
    heads, low, high = _rounded(shape.starts, *trainer.weights(), for_file=False)
    return for_net(variant, VERSION, shape.shares, heads, low, high, margins=b"")


def _rounded(
    starts: list[int], row_floats: bytes, head_floats: bytes, *, for_file: bool = True
) -> tuple[bytes, bytes, bytes]:
    """The heads as float32, and the rows quantised to 16 bits, as low and high bytes. `for_file` packs them smaller."""
    rows = np.frombuffer(row_floats, np.float32).astype(float if for_file else np.float32).reshape(-1, WIDTH)
    heads = np.frombuffer(head_floats, np.float32).astype(float).reshape(-1, UNITS + 3, UNITS)
    windows = np.split(rows, starts[1:-1])
    highest, lowest = sum(window.max(0) for window in windows), sum(window.min(0) for window in windows)
    safe = (_LARGEST_SUM - len(windows)) / np.maximum(highest, -lowest).max()
    scale = min(safe, _USUAL_WEIGHT / np.median(abs(rows[rows != 0]))) if for_file else safe
    whole = np.rint(rows * scale).astype(np.int32)
    paired = whole.reshape(-1, 2, UNITS).swapaxes(1, 2)  # The search multiplies and adds neighbouring columns.
    stored = paired << 1 ^ paired >> 31
    heads[:, [*range(UNITS), -1]] /= scale * scale  # what the units are multiplied by
    return heads.astype("<f4").tobytes(), stored.astype(np.uint8).tobytes(), (stored >> 8).astype(np.uint8).tobytes()
