"""Keeping the finished work through a Ctrl-C. It travels on the KeyboardInterrupt, which callers get as ever."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Holds a Ctrl-C back until the block ends, so that its work is not left half done. A second one gets through."""
    handler = signal.getsignal(signal.SIGINT)
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield
        return
    held: list[Any] = []
    signal.signal(signal.SIGINT, lambda *arguments: handler(*held.pop()) if held else held.append(arguments))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if held:
            handler(*held[0])


def keep(interrupt: KeyboardInterrupt, *results: object) -> None:
    """Puts `results` before those that `interrupt` carries."""
    vars(interrupt)["_results"] = (*results, *kept(interrupt))


def kept(interrupt: KeyboardInterrupt) -> tuple[Any, ...]:
    """The results that `interrupt` carries, in the order of the work."""
    return tuple(vars(interrupt).get("_results", ()))
