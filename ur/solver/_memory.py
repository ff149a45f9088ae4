"""How much memory there is, and getting large amounts of it."""

import mmap
import os
import sys
from collections.abc import Iterator
from contextlib import suppress

from ..errors import UrError

# For each version of Linux's control groups: the folder, the limit, the use, and the kinds of use that can be dropped.
_CGROUPS = {
    "": ("sys/fs/cgroup", "memory.max", "memory.current", ("active_file", "inactive_file")),
    "memory": (
        "sys/fs/cgroup/memory",
        "memory.limit_in_bytes",
        "memory.usage_in_bytes",
        ("total_active_file", "total_inactive_file"),
    ),
}


def in_words(size: float) -> str:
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
        raise UrError(f"the system refused {in_words(size)} of memory: {error.strerror}") from error
    with suppress(AttributeError, OSError):
        memory.madvise(mmap.MADV_HUGEPAGE)
    return memory


def require(size: int, purpose: str) -> None:
    """Raises a UrError unless `size` bytes are available."""
    free = available()
    if free is not None and size > free:
        raise UrError(f"{purpose} needs {in_words(size)} of memory, and only {in_words(free)} is available")


def available(root: str = "/") -> int | None:
    """The bytes that this process can still take, by the machine's, a container's and its own limits, if known."""
    limits = [*_machine(root), *_containers(root), *_own_limits(root)]
    return max(0, min(limits)) if limits else None


def _text(*path: str) -> str:
    try:
        with open(os.path.join(*path), encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""


def _counters(*path: str) -> dict[str, int]:
    """A file's lines of a name and a number."""
    lines = (line.split() for line in _text(*path).splitlines())
    return {words[0].rstrip(":"): int(words[1]) for words in lines if len(words) > 1 and words[1].isdecimal()}


def _machine(root: str) -> Iterator[int]:
    if (kilobytes := _counters(root, "proc/meminfo").get("MemAvailable")) is not None:
        yield kilobytes * 1024
    elif sys.platform == "win32":
        import ctypes

        status = (ctypes.c_uint64 * 8)(64)  # A MEMORYSTATUSEX, which begins with its size.
        if ctypes.windll.kernel32.GlobalMemoryStatusEx(status):
            yield status[2]
    else:
        with suppress(ValueError, OSError):
            yield os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def _containers(root: str) -> Iterator[int]:
    """The room in this process's control group, and in each above it."""
    for line in _text(root, "proc/self/cgroup").splitlines():
        _, controllers, group = line.split(":", 2)
        for controller in _CGROUPS.keys() & controllers.split(","):
            mount, limit_file, use_file, droppable = _CGROUPS[controller]
            names = [name for name in group.split("/") if name]
            for depth in range(len(names) + 1):
                folder = os.path.join(root, mount, *names[:depth])
                limit, use = _text(folder, limit_file).strip(), _text(folder, use_file).strip()
                if limit.isdecimal():
                    counters = _counters(folder, "memory.stat")
                    yield int(limit) - max(0, int(use or 0) - sum(counters.get(name, 0) for name in droppable))


def _own_limits(root: str) -> Iterator[int]:
    """The room under `ulimit -v` and `ulimit -d`."""
    if sys.platform != "win32":
        import resource

        used = _counters(root, "proc/self/status")
        for kind, counter in (resource.RLIMIT_AS, "VmSize"), (resource.RLIMIT_DATA, "VmData"):
            if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                yield limit - used.get(counter, 0) * 1024
