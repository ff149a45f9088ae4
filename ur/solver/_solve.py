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
    """Work out every position's win chance under perfect play, or open the table if it is cached.

    Parameters
    ----------
    variant : Variant or str, default "finkel"
        Any rules whose table fits in memory. Finkel takes seconds and 0.8 GB.
    threads : int, optional
        By default one a core. The table is the same, bit for bit, for any number and on any processor.
    cache : bool, default True
        False neither reads nor writes the cache.
    precision : {"single", "double"}, default "single"
        "single" is within 2e-5 of the true value at every position, and takes 2 bytes a position. "double" is within
        1e-11, and takes 8. The paths that cross themselves take a little more.
    progress : callable, optional
        Called on the caller's thread with the fraction done, about ten times a second, unless the table is cached. An
        exception from it stops the solve, as Ctrl-C does.

    Returns
    -------
    Solution

    Raises
    ------
    UrError
        If the solve would not fit in memory, where the limits of a container and of `ulimit` count, or if play may
        never end under these rules. Both are found before the table is allocated.

    Warns
    -----
    RuntimeWarning
        If the cache cannot be written. The solution is then held in memory.

    Examples
    --------
    >>> solution = ur.solve("finkel,pieces=2")
    >>> round(solution.win_chance(ur.State("finkel,pieces=2")), 4)
    0.5186
    """
    variant = Variant.named(variant)
    threads = thread_count(threads)
    cache = flag(cache, "cache")
    precision = one_of(precision, "precision", PRECISIONS)
    report = checked_progress(progress)
    if cache:
        with suppress(OSError, UrError):
            solution = open_table(variant, precision)
            if len(solution.compiled_for(variant).values) <= _CHECKED_AT_ONCE:
                solution.verified_table()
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
