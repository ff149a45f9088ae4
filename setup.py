"""Builds every .pyx under ur/. UR_DEBUG=1 turns on bounds checks and sanitizers.

UR_PROJECT_URL is the repository's address, if it has one. The package's metadata links to it.
"""

import multiprocessing
import os
import re
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.egg_info import egg_info

DEBUG = os.environ.get("UR_DEBUG") == "1"
PROJECT_URL = os.environ.get("UR_PROJECT_URL", "").rstrip("/")
PLATFORM = sysconfig.get_platform()
MACOS = PLATFORM.startswith("macosx")
X86_64 = re.search("x86_64|amd64|universal2", (MACOS and os.environ.get("ARCHFLAGS")) or PLATFORM) is not None
V3_FLAGS = ["-mavx2", "-mfma", "-mbmi", "-mbmi2", "-mpopcnt", "-mlzcnt"]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=undefined"]
SHARED = "ur._cython"  # Cython's own support code, compiled once for every module.
# Each of these is built a second time for x86-64-v3, as NAME_v3, and support/cpu.py picks one.
BUILT_TWICE = [
    "exact/_margins",
    "exact/_rows",
    "matches/_random_games",
    "search/_tree",
    "solver/kernels/blocks/_sweep",
    "training/_trainer",
]
# The other modules only set things up, and at -O1 they compile in half the time.
OPTIMISATION = {
    **dict.fromkeys(BUILT_TWICE, "-O3"),
    "agents/players": "-O2",
    "agents/playout": "-O2",
    "exact/_cells": "-O2",
    "exact/_decisions": "-O2",
    "exact/_flow": "-O2",
    "exact/_graph": "-O3",
    "exact/_bellman": "-O2",
    "exact/_ribbon": "-O3",
    "exact/_visits": "-O3",
    "exact/lookup": "-O2",
    "learning/_arrays": "-O2",
    "learning/_solo": "-O2",
    "measure/_answers": "-O2",
    "rules/_perft": "-O2",
    "rules/state": "-O2",
    "search/_leaves": "-O2",
    "solver/formats/_residual": "-O2",
    "solver/kernels/_endless": "-O2",
    "solver/kernels/general/kernel": "-O2",
    "training/_examples": "-O2",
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
    if v3:  # On macOS one command may compile for Arm too.
        flags += [word for flag in V3_FLAGS for word in (["-Xarch_x86_64", flag] if MACOS else [flag])]
    return flags


class Build(build_ext):
    """Gives each module the flags of the compiler in use, which the platform does not settle."""

    def build_extension(self, module: Extension) -> None:
        msvc = self.compiler.compiler_type == "msvc"
        module.extra_compile_args = compile_flags(module.name.removeprefix("ur.").replace(".", "/"), msvc)
        module.extra_link_args = SANITIZERS if DEBUG and not msvc else []
        super().build_extension(module)


class Metadata(egg_info):
    """Points the README's relative links at the release's tag. With no address, links become text and pictures go."""

    def run(self) -> None:
        # Only now, so that compiling in place does not need it. scikit-build-core uses it in the same way.
        from hatch_fancy_pypi_readme._builder import build_text
        from hatch_fancy_pypi_readme._config import load_and_validate_config

        metadata = self.distribution.metadata
        picture, link = "", r"\1"
        if PROJECT_URL:
            raw, pages = (f"{PROJECT_URL}/{view}/v{metadata.version}" for view in ("raw", "blob"))
            picture, link = rf"![\1]({raw}/\2)", rf"[\1]({pages}/\2)"
            metadata.project_urls = {
                "Source": PROJECT_URL,
                "Documentation": f"{pages}/README.md#the-manual",
                "Changelog": f"{pages}/CHANGELOG.md",
                "Issues": f"{PROJECT_URL}/issues",
            }
        relative = r"\[([^][]*)\]\((?!\w+:|#)([^)]+)\)"
        changes = [{"pattern": f"!{relative}", "replacement": picture}, {"pattern": relative, "replacement": link}]
        readme = load_and_validate_config(
            {"content-type": "text/markdown", "fragments": [{"path": "README.md"}], "substitutions": changes}
        )
        metadata.long_description = build_text(readme.fragments, readme.substitutions)
        super().run()


def extension(source: Path) -> Extension:
    return Extension(
        ".".join(source.with_suffix("").parts),
        [source.as_posix()],
        include_dirs=[str(source.parent), "."],
        depends=[header.as_posix() for header in sorted(Path("ur").rglob("*.h"))],
        undef_macros=["NDEBUG"] if DEBUG else [],
    )


def v3_source(name: str) -> Path:
    """Writes NAME_v3.pyx, which only includes NAME.pyx. It must lie beside that for relative imports to work."""
    source = Path("ur", f"{name}_v3.pyx")
    if not source.exists():
        source.write_text(f'# Written by setup.py.\ninclude "{Path(name).name}.pyx"\n', encoding="utf-8")
    return source


def sources() -> list[Path]:
    """One a module, slowest first."""
    found = [source for source in sorted(Path("ur").rglob("*.pyx")) if not source.stem.endswith("_v3")]
    found += map(v3_source, BUILT_TWICE if X86_64 else [])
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
    cmdclass={"build_ext": Build, "egg_info": Metadata},
    options={"build_ext": {"parallel": JOBS}},
)
