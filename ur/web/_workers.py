"""Threads for work that must not hold up the games."""

import contextlib
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from ..board.message import Caller, Json, Message

_NICENESS = 10


class Job(Caller):
    """A request that a worker answers."""

    def __init__(self, workers: ThreadPoolExecutor, answer: Callable[[Message], Json], message: Message) -> None:
        self.done = 0.0
        self._wanted: Future[None] = Future()
        message.caller = self
        self.future = workers.submit(answer, message)

    def progress(self, done: float) -> None:
        self.done = done

    def on_cancel(self, stop: Callable[[], object]) -> None:
        self._wanted.add_done_callback(lambda _: stop())

    def cancel(self) -> None:
        self._wanted.cancel()


def background(count: int, name: str) -> ThreadPoolExecutor:
    """Threads that give way to the others, as do any threads that they start."""
    return ThreadPoolExecutor(count, name, initializer=_give_way)


def _give_way() -> None:
    if sys.platform == "linux":  # Elsewhere, a priority belongs to the whole process.
        thread = threading.get_native_id()
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, thread, os.getpriority(os.PRIO_PROCESS, thread) + _NICENESS)
