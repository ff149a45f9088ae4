"""What the processor offers: which of the two builds of a hot module to load, and how many threads to use."""

import functools
import importlib
import os
import warnings
from collections.abc import Callable
from types import ModuleType

from .._core import has_x86_64_v3
from ..errors import UrError
from . import cgroups, memory
from .checks import integer, one_of

MAX_THREADS = 1024

_unloadable: list[str] = []  # After one module's AVX2 build has failed to load, no other is tried.


@functools.cache
def available() -> tuple[str, ...]:
    """The builds that this processor can run, fastest first."""
    return ("v3", "portable") if has_x86_64_v3() else ("portable",)


def load(module: str, build: str | None = None) -> ModuleType:
    """The compiled `module` in the build asked for: by `build`, else by UR_KERNEL, else the fastest."""
    return _load(module, _build(build or os.environ.get("UR_KERNEL") or available()[0]))


@functools.cache
def _build(name: str) -> str:
    try:
        return one_of(name, "UR_KERNEL", available())
    except UrError as error:  # Every build gives the same results, so this need not stop `import ur`.
        _warn(f"{error}; {available()[0]} is used")
        return available()[0]


@functools.cache
def _load(module: str, build: str) -> ModuleType:
    if build == "v3" and not _unloadable:
        try:
            return importlib.import_module(f"{module}_v3")
        except ImportError as error:
            _unloadable.append(module)
            _warn(
                f"the AVX2 build cannot be loaded ({error}), so the slower, portable one is used: "
                "reinstall ur, or set UR_KERNEL=portable to accept that"
            )
    return importlib.import_module(module)


def _warn(message: str) -> None:
    # No line of source is to blame, and `import ur` gets here before a command can tidy its warnings.
    warnings.warn_explicit(message, RuntimeWarning, "ur", 0)


def build_of(module: str) -> str:
    """The build of `module` that `load` gives."""
    return "portable" if load(module).__name__ == module else "v3"


def thread_count(threads: object = None, name: str = "threads") -> int:
    """`threads` checked, or by default the number of cores that this process may use, and has the quota for."""
    if threads is not None:
        return integer(threads, name, 1, MAX_THREADS)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([cores, *cgroups.core_quotas()])


def workers_that_fit(most: int, needs: Callable[[int], int]) -> int:
    """The largest number up to `most` for which `needs(workers)` bytes of memory are available, or 1 if none is."""
    free = memory.available()
    return next((workers for workers in range(most, 1, -1) if needs(workers) <= free), 1)
