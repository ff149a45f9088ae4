"""Builds every .pyx under ur/. UR_DEBUG=1 turns on bounds checks and sanitizers."""

import multiprocessing
import os
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

DEBUG = os.environ.get("UR_DEBUG") == "1"
PLATFORM = sysconfig.get_platform()
X86_64 = PLATFORM.endswith(("x86_64", "amd64")) and "arm64" not in os.environ.get("ARCHFLAGS", "")
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=undefined"]
SHARED = "ur._cython"  # Cython's own support code, compiled once for every module.
# The other modules only set things up, and at -O1 they compile in half the time.
OPTIMISATION = {
    **dict.fromkeys(["_sweep", "_tree", "_trainer", "_rows", "_graph", "_random_games"], "-O3"),
    **dict.fromkeys(["state", "players", "playout", "_arrays", "_general", "_examples", "lookup", "_residual"], "-O2"),
    **dict.fromkeys(["_endless", "_perft"], "-O2"),
}
JOBS = os.cpu_count() or 1


def compile_flags(name: str, msvc: bool) -> list[str]:
    v3 = name.endswith("_v3")
    if msvc:
        return ["/O2", "/std:c11", *(["/arch:AVX2"] if v3 else [])]
    # Without contraction a sum rounds the same way wherever it is inlined, which exact pruning relies on.
    flags = ["-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math", "-Wno-unused-function"]
    if DEBUG:
        flags += ["-O1", "-g", "-fno-omit-frame-pointer", *SANITIZERS]
    else:
        flags += [OPTIMISATION.get(name.removesuffix("_v3"), "-O1"), "-ftree-vectorize", "-g0"]
    if v3 and PLATFORM.startswith(("win", "mingw")):  # GCC spills AVX registers to a stack that it has not aligned.
        flags += ["-Wa,-muse-unaligned-vector-move"]
    return flags + (["-mavx2", "-mfma", "-mbmi", "-mbmi2", "-mpopcnt", "-mlzcnt"] if v3 else [])


class Build(build_ext):
    """Gives each module the flags of the compiler in use, which the platform does not settle."""

    def build_extension(self, module: Extension) -> None:
        msvc = self.compiler.compiler_type == "msvc"
        module.extra_compile_args = compile_flags(module.name.rpartition(".")[2], msvc)
        module.extra_link_args = SANITIZERS if DEBUG and not msvc else []
        super().build_extension(module)


def extension(source: Path) -> Extension:
    return Extension(
        ".".join(source.with_suffix("").parts),
        [source.as_posix()],
        include_dirs=[str(source.parent), "."],
        depends=[header.as_posix() for header in sorted(Path("ur").rglob("*.h"))],
        undef_macros=["NDEBUG"] if DEBUG else [],
    )


def sources() -> list[Path]:
    """One a module, slowest first. NAME_v3.pyx includes NAME.pyx, and is its x86-64-v3 build (see support/cpu.py)."""
    found = [source for source in sorted(Path("ur").rglob("*.pyx")) if X86_64 or not source.stem.endswith("_v3")]
    return sorted(found, key=lambda source: not source.stem.startswith("_sweep"))


setup(
    ext_modules=cythonize(
        [*map(extension, sources()), extension(Path("ur/_cython.c"))],
        shared_utility_qualified_name=SHARED,
        build_dir="build/debug" if DEBUG else "build/cython",
        nthreads=JOBS if multiprocessing.get_start_method() == "fork" else 0,  # Others would rerun this script.
        compiler_directives={
            "language_level": 3,
            "boundscheck": DEBUG,
            "initializedcheck": DEBUG,
            "wraparound": False,
            "cdivision": True,
            "annotation_typing": False,
            "auto_pickle": False,
            "binding": False,
            "optimize.unpack_method_calls": False,
        },
    ),
    cmdclass={"build_ext": Build},
    options={"build_ext": {"parallel": JOBS}},
)
