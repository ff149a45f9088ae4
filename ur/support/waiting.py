"""Waiting for another thread or process, in a way that Ctrl-C can end."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import suppress
from typing import Any, TypeVar

_Result = TypeVar("_Result")
_POLL_SECONDS = 0.05


def result_of(future: Future[_Result]) -> _Result:
    """As `future.result()`, which on Windows is deaf to Ctrl-C until it returns."""
    while not future.done():
        with suppress(TimeoutError):
            future.exception(_POLL_SECONDS)
    return future.result()


def in_order(executor: Executor, function: Callable[..., _Result], *arguments: Iterable[Any]) -> Iterator[_Result]:
    """As `executor.map`, with such waits."""
    futures = deque(executor.submit(function, *each) for each in zip(*arguments, strict=False))
    return (result_of(futures.popleft()) for _ in range(len(futures)))
