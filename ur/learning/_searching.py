"""Searching arrays of valid keys, on several threads where that pays."""

from collections.abc import Callable
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..evaluation.compiled import CompiledEvaluator
from ..rules import Variant
from ..search import engine
from ..search.searcher import Searcher
from ..support.cpu import thread_count
from ..support.waiting import in_order
from . import _arrays
from ._encoding import action_count, described, masks_of
from ._inputs import Keys, play

Chances = NDArray[np.float64]


def in_parts(
    work: Callable[[Searcher, Keys, NDArray[Any]], object],
    keys: Keys,
    out: NDArray[Any],
    evaluator: CompiledEvaluator,
    depth: int,
    workers: object,
    selective: bool = False,
) -> None:
    """Has `work` fill in `out` for `keys`, a part at a time. No answer depends on which searcher gives it."""
    threads = None if workers is None else thread_count(workers, "workers")
    effort = 1 if evaluator.exact else 2 if evaluator.corrected else max(depth, 1)
    size = max(1, (1 << 17) // 4**effort)  # A part then takes about a millisecond, or more.
    idle, every = list[Searcher](), list[Searcher]()

    def run(part: slice) -> None:
        try:
            searcher = idle.pop()
        except IndexError:
            searcher = engine.searcher_for(evaluator, depth, selective)
            every.append(searcher)
        work(searcher, keys[part], out[part])
        idle.append(searcher)

    def halt() -> None:
        for searcher in every:
            searcher.halt()

    if evaluator.calls_python or len(keys) <= size:
        run(slice(None))
        return
    threads = threads or thread_count()  # Only now, since it reads the system's limits.
    parts = (slice(first, first + size) for first in range(0, len(keys), size))
    with closing(in_order(run, parts, threads, halt, ahead=8 * threads)) as finished:
        for _ in finished:
            pass


def fill_chances(variant: Variant, depth: int | None, searcher: Searcher, keys: Keys, out: Chances) -> None:
    """The mover's chance. Without a depth, that is the evaluator's own: depth 0 before the roll, and 1 after it."""
    rolled = described(keys)[1] >= 0
    if not rolled.any():
        _arrays.assess(searcher, keys, depth or 0, out)
        return
    values, before = np.empty((rolled.sum(), action_count(variant))), np.empty((~rolled).sum())
    _arrays.assess(searcher, keys[~rolled], depth or 0, before)
    fill_action_values(variant, depth or 1, searcher, keys[rolled], values)
    out[~rolled], out[rolled] = before, np.nanmax(values, axis=1)


def fill_action_values(variant: Variant, depth: int, searcher: Searcher, keys: Keys, out: Chances) -> None:
    """The mover's chance after each action, or NaN where it is illegal."""
    rows, actions = np.divmod(np.flatnonzero(masks_of(keys, variant)), out.shape[1])
    after, chances = keys[rows], np.empty(len(rows))
    play(after, actions, variant)
    _arrays.assess(searcher, after, depth - 1, chances)
    same_side = described(after)[0] == described(keys)[0][rows]
    out.fill(np.nan)
    out[rows, actions] = np.where(same_side, chances, 1 - chances)
