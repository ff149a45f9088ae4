"""How much memory there is, and getting large amounts of it."""

import mmap
import sys
from contextlib import suppress

from ..errors import UrError
from . import cgroups

_WEBASSEMBLY_BYTES = 4_000_000_000  # What 32-bit addresses leave beside Python. A browser may grant less.


class NoRoomError(UrError):
    """There is not enough memory."""

    need = "more memory than is available"
    """What the work needs, for a caller that names the work in its own words."""


def size_in_words(size: float) -> str:
    """A number of bytes, such as `276 MB` or `1.0 GB`."""
    for unit in ("bytes", "kB", "MB", "GB"):
        if size < 999.5:
            return f"{size:.{int(size < 9.95 and unit != 'bytes')}f} {unit}"
        size /= 1000
    return f"{size:,.1f} TB"


def allocate(size: int) -> mmap.mmap:
    """Zeroed, page-aligned memory, which goes back to the system when it is dropped."""
    try:
        if sys.platform == "win32":
            return mmap.mmap(-1, size)
        memory = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
    except OSError as error:
        refusal = NoRoomError(f"the system refused {size_in_words(size)} of memory: {error.strerror}")
        refusal.need = f"another {size_in_words(size)} of memory, which the system refused"
        raise refusal from error
    with suppress(AttributeError, OSError):
        memory.madvise(mmap.MADV_HUGEPAGE)
    return memory


def release(memory: mmap.mmap, start: int, end: int) -> None:
    """Gives the whole pages between two offsets back to the system, where it allows that. They are not to be read."""
    start, end = start + -start % mmap.PAGESIZE, end - end % mmap.PAGESIZE
    if start < end and sys.platform != "win32" and sys.platform != "emscripten":
        memory.madvise(mmap.MADV_DONTNEED, start, end - start)


def can_release() -> bool:
    """Whether `release` frees pages at once, so that they read as zeros. On macOS and Windows it does not."""
    with allocate(mmap.PAGESIZE) as page:
        page[0] = 1
        release(page, 0, mmap.PAGESIZE)
        return page[0] == 0


def require(size: int, purpose: str) -> None:
    """Raises a NoRoomError unless `size` bytes are available."""
    if size > (free := available()):
        need = f"{size_in_words(size)} of memory, and only {size_in_words(free)} is available"
        error = NoRoomError(f"{purpose} needs {need}")
        error.need = need
        raise error


def available() -> int:
    """The bytes that this process can still take, by the machine's, a container's and its own limits."""
    if sys.platform == "emscripten":
        return _WEBASSEMBLY_BYTES
    import psutil

    limits = [psutil.virtual_memory().available, *cgroups.memory_room()]
    if sys.platform == "linux":  # Under `ulimit -v` and `ulimit -d`.
        process = psutil.Process()
        used = process.memory_info()
        for kind, taken in (psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data):
            if (limit := process.rlimit(kind)[0]) != psutil.RLIM_INFINITY:
                limits.append(limit - taken)
    return int(max(0, min(limits)))
