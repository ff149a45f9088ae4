"""`ur.solve`: a solution from the cache, or a new one."""

import warnings
from collections.abc import Callable
from contextlib import suppress

from ..errors import UrError
from ..rules import Variant
from ..support.checks import flag, one_of
from ..support.cpu import thread_count
from ..support.folders import cache_dir
from ..support.progress import checked_progress
from .cache import PRECISIONS, PendingTable, open_table, path_of
from .expendable import unmark
from .solution import Solution

_CHECKED_AT_ONCE = 8 << 20  # So small a table takes a few milliseconds, and if damaged is simply solved again.


def solve(
    variant: Variant | str = "finkel",
    *,
    threads: int | None = None,
    cache: bool = True,
    precision: str = "single",
    progress: Callable[[float], object] | None = None,
) -> Solution:
    """Perfect play for `variant`: from the cache if it is there, and otherwise solved and then cached.

    `threads` (by default, one a core) never changes the result. `cache=False` neither reads nor writes the cache.
    Every value is within 2e-5 of the truth, or with `precision="double"` within 1e-11. During a solve, `progress` is
    called on the caller's thread with the fraction done.
    """
    variant = Variant.named(variant)
    threads = thread_count(threads)
    cache = flag(cache, "cache")
    precision = one_of(precision, "precision", PRECISIONS)
    report = checked_progress(progress)
    if cache:
        with suppress(OSError, UrError):
            solution = open_table(variant, precision)
            if len(solution._compiled_for(variant).values) <= _CHECKED_AT_ONCE:
                solution._verify()
            unmark(path_of(variant, precision))  # Whoever asks for a table counts on its staying.
            return solution

    from .kernels.run import compute  # Only now, so that opening a cached table stays quick.

    table = None
    try:
        with PendingTable(variant, precision) as pending:
            table, _ = compute(variant, precision, threads, report, keep=pending.keep if cache else None)
            if cache:
                pending.finish(table)
        solution = open_table(variant, precision) if cache else Solution(table)
    except (OSError, UrError) as error:
        if table is None:
            raise
        solution = Solution(table)
        warnings.warn(
            f"{variant} is solved, but cannot be cached in {cache_dir()} ({error}); "
            "UR_CACHE_DIR chooses another folder",
            RuntimeWarning,
            stacklevel=2,
        )
    report(1.0)
    return solution
