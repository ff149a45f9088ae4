"""Cached tables that may be removed to save disk: those that the board's server solved for its visitors.

Each has a mark, a small file that holds the table's identity. A table that is replaced does not match its mark.
"""

import os
from contextlib import suppress

from ..support.files import identity_of, write_text
from ..support.folders import cache_dir
from .cache import remove, tables


def _mark_of(path: str) -> str:
    return os.path.join(cache_dir(), "expendable", os.path.basename(path) + ".txt")


def _stamp(path: str) -> str:
    return f"ur expendable 1 {identity_of(path)}\n"


def mark(path: str) -> None:
    os.makedirs(os.path.dirname(_mark_of(path)), exist_ok=True)
    write_text(_mark_of(path), _stamp(path))


def unmark(path: str) -> None:
    with suppress(OSError):
        os.unlink(_mark_of(path))


def trim(max_bytes: float) -> None:
    """Removes the oldest marked tables until the rest fit. The newest always stays."""
    marked = {}
    for path in tables():
        with suppress(OSError), open(_mark_of(path), "rb") as file:
            if file.read() == _stamp(path).encode():
                marked[path] = identity_of(path)
    total = sum(size for _, size, _ in marked.values())
    for path in sorted(marked, key=lambda path: marked[path][2])[:-1]:
        if total > max_bytes:
            remove(path, marked[path])
            unmark(path)
            total -= marked[path][1]
