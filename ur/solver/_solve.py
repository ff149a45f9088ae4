"""`ur.solve`: a solution from the cache, or a new one."""

import os
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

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
_PATIENCE_SECONDS = 30


def solve(
    variant: Variant | str = "finkel",
    *,
    threads: int | None = None,
    cache: bool = True,
    precision: str = "single",
    progress: Callable[[float], object] | None = None,
) -> Solution:
    """Work out every position's win chance under perfect play, or open the table if it is cached.

    Threads and processes that ask for the same table at once solve it once between them.

    Parameters
    ----------
    variant : Variant or str, default "finkel"
        Any rules whose table fits in memory. Finkel takes seconds and under 1 GB.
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
    if not cache:
        return _solve(variant, precision, threads, report, cache=False)
    if solution := _open(variant, precision):
        return solution
    with _one_at_a_time(variant, precision, report):
        solution = _open(variant, precision)  # Whoever had the lock may have solved it.
        if solution is None:
            return _solve(variant, precision, threads, report, cache=True)
    report(1.0)
    return solution


def _open(variant: Variant, precision: str) -> Solution | None:
    """The cached solution, if it is sound."""
    with suppress(OSError, UrError):
        solution = open_table(variant, precision)
        if len(solution.compiled_for(variant).values) <= _CHECKED_AT_ONCE:
            solution.verified_table()
        unmark(path_of(variant, precision))  # Whoever asks for a table counts on its staying.
        return solution
    return None


@contextmanager
def _one_at_a_time(variant: Variant, precision: str, report: Callable[[float], object]) -> Iterator[None]:
    """Holds a lock on the table's name, and reports no progress while it waits for that.

    Two solves at once only waste work. So it goes on unlocked where the folder takes no lock, or once the holder has
    had several times what a solve needs, since that process may be suspended.
    """
    import locket

    from .kernels.cost import core_seconds

    path, deadline = path_of(variant, precision) + ".lock", None
    with ExitStack() as held:
        with suppress(OSError):
            os.makedirs(cache_dir(), exist_ok=True)
        while deadline is None or time.monotonic() < deadline:
            try:
                held.enter_context(locket.lock_file(path, timeout=0.1))
                break
            except OSError:
                break
            except locket.LockError:
                deadline = deadline or time.monotonic() + _PATIENCE_SECONDS + 10 * core_seconds(variant)
                report(0.0)
        try:
            yield
        finally:
            held.close()
            with suppress(OSError):
                os.unlink(path)


def _solve(
    variant: Variant, precision: str, threads: int, report: Callable[[float], object], *, cache: bool
) -> Solution:
    from .kernels.run import compute  # Only now, so that opening a cached table stays quick.

    table, pending = None, PendingTable(variant, precision)
    try:
        with pending:
            table, _ = compute(variant, precision, threads, report, keep=pending.keep if cache else None)
            if cache:
                pending.finish(table)
        solution = open_table(variant, precision) if cache else Solution(table)
    except (OSError, UrError) as error:
        if table is None:
            raise
        if pending.stored:  # The start of the table was only in the file that has failed.
            table, _ = compute(variant, precision, threads, report)
        solution = Solution(table)
        warnings.warn(
            f"{variant} is solved, but cannot be cached in {cache_dir()} ({error}); "
            "UR_CACHE_DIR chooses another folder",
            RuntimeWarning,
            stacklevel=3,
        )
    report(1.0)
    return solution
