"""Threads for work that must not hold up the games."""

import contextlib
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

_NICENESS = 10


def background(count: int, name: str) -> ThreadPoolExecutor:
    """Threads that give way to the others, as do any threads that they start."""
    return ThreadPoolExecutor(count, name, initializer=_give_way)


def _give_way() -> None:
    if sys.platform == "linux":  # Elsewhere, a priority belongs to the whole process.
        thread = threading.get_native_id()
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, thread, os.getpriority(os.PRIO_PROCESS, thread) + _NICENESS)
