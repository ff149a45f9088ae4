"""What the processor offers: which of the two builds of a hot module to load, and how many threads to use."""

import functools
import importlib
import os
import warnings
from types import ModuleType

from .._core import has_x86_64_v3
from .checks import integer, one_of

MAX_THREADS = 1024


def available() -> tuple[str, ...]:
    """The builds that this processor can run, fastest first."""
    return ("v3", "portable") if has_x86_64_v3() else ("portable",)


def load(module: str, build: str | None = None) -> ModuleType:
    """The compiled `module` in the build asked for: by `build`, else by UR_KERNEL, else the fastest."""
    build = one_of(build or os.environ.get("UR_KERNEL") or available()[0], "UR_KERNEL", available())
    return _load(module, build)


@functools.cache
def _load(module: str, build: str) -> ModuleType:
    if build == "v3":
        try:
            return importlib.import_module(f"{module}_v3")
        except ImportError as error:  # A universal wheel for macOS has the portable build alone.
            message = (
                f"the AVX2 kernel cannot be loaded ({error}), so the slower, portable one is used: "
                "reinstall ur, or set UR_KERNEL=portable to accept that"
            )
            # No line of source is to blame, and `import ur` gets here before a command can tidy its warnings.
            warnings.warn_explicit(message, RuntimeWarning, "ur", 0)
    return importlib.import_module(module)


def build_of(module: str) -> str:
    """The build of `module` that `load` gives."""
    return "portable" if load(module).__name__ == module else "v3"


def thread_count(threads: object = None, name: str = "threads") -> int:
    """`threads` checked, or by default the number of cores that this process may use."""
    if threads is not None:
        return integer(threads, name, 1, MAX_THREADS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
