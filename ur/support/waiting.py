"""Giving work to other threads or processes, and waiting for it in a way that Ctrl-C can end."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import nullcontext, suppress
from itertools import islice
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_POLL_SECONDS = 0.05


def result_of(future: Future[_Result]) -> _Result:
    """As `future.result()`, which on Windows is deaf to Ctrl-C until it returns."""
    while not future.done():
        with suppress(TimeoutError):
            future.exception(_POLL_SECONDS)
    return future.result()


def in_order(
    work: Callable[[_Item], _Result],
    items: Iterable[_Item],
    workers: int,
    halt: Callable[[], object],
    executor: Executor | None = None,
    ahead: int | None = None,
) -> Generator[_Result, None, None]:
    """Like `map`, on `workers` threads or on an `executor`. One worker means the calling thread.

    `items` is read lazily, at most `ahead` (by default twice `workers`) beyond the last result. On an exception, or
    when the generator is closed, queued work is cancelled, and `halt` is called until the running threads give up.
    """
    if executor is None and workers == 1:
        yield from map(work, items)
        return
    pending, remaining = deque[Future[_Result]](), iter(items)
    with ThreadPoolExecutor(workers, "ur") if executor is None else nullcontext(executor) as pool:
        try:
            while True:
                for item in islice(remaining, (ahead or 2 * workers) - len(pending)):
                    pending.append(pool.submit(work, item))
                if not pending:
                    return
                result = result_of(pending[0])
                pending.popleft()
                yield result
        finally:
            running = [future for future in pending if not future.cancel()]
            while isinstance(pool, ThreadPoolExecutor) and wait(running, timeout=0.005).not_done:
                halt()
