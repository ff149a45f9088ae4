"""A forked child has only the thread that forked it, so a lock that another thread held would stay held for ever."""

import os
from collections.abc import Callable


def after_fork(repair: Callable[[], None]) -> None:
    """Has every forked child call `repair` first."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=repair)
