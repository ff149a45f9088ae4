"""The solver, from nothing to a usable solution, and look-ups in its tables.

The runs that take minutes or gigabytes are skipped unless UR_BENCH_LARGE=1.
"""

import os
import subprocess
import sys
import time

import pytest

import ur
from ur.solver.kernels.cost import core_seconds
from ur.solver.kernels.run import compute
from ur.support import cpu

large = pytest.mark.skipif(os.environ.get("UR_BENCH_LARGE") != "1", reason="set UR_BENCH_LARGE=1")

SOLVE = """
import os, resource, sys, time, ur
started = time.perf_counter()
solution = ur.solve(sys.argv[1], threads=int(sys.argv[2]))
solution.win_chance(ur.State(sys.argv[1]))
seconds = time.perf_counter() - started
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(seconds, peak, os.path.getsize(solution.path))
"""


def in_a_new_process(variant, threads, cache):
    """The seconds from the end of `import ur` to the first answer, the peak memory and the size of the file."""
    # Through a shell, since a child of this process would start with its peak.
    command = ["sh", "-c", '"$@"; exit', "sh", sys.executable, "-c", SOLVE, variant, str(threads)]
    return map(float, subprocess.check_output(command, env=os.environ | {"UR_CACHE_DIR": str(cache)}).split())


@pytest.mark.parametrize(
    ("pieces", "kernel", "build"),
    [(pieces, "blocks", build) for pieces in (3, 5) for build in cpu.available()] + [(3, "general", None)],
)
def test_kernel_on_one_thread(benchmark, record_figures, pieces, kernel, build):
    on_one_thread(benchmark, record_figures, ur.Variant(pieces=pieces), kernel=kernel, build=build)


@pytest.mark.parametrize("changes", ["", ",dice=d6,exact_exit=no,rosettes=2+6+11"])
@pytest.mark.parametrize("rules", ["finkel,pieces=5", "masters,pieces=4", "aseb,pieces=4"])
def test_house_rules_on_one_thread(benchmark, record_figures, rules, changes):
    on_one_thread(benchmark, record_figures, ur.Variant.named(rules + changes))


@pytest.mark.parametrize("dice", ["d6", "1-1", "3-1", "1-9", "0-1-1", "20-1-1-1-1"])
def test_the_estimate_of_a_solve(benchmark, record_figures, dice):
    variant = ur.Variant(pieces=4, dice=dice)
    benchmark.pedantic(compute, [variant], rounds=1)
    record_figures(seconds=benchmark.stats["min"], estimate=core_seconds(variant))


@pytest.mark.parametrize("change", ["safe_squares=6+11", "entry_rolls=1+2", "repeat_rolls=4"])
def test_a_rule_against_finkel(benchmark, record_figures, tmp_path, change):
    """The aim is at most twice Finkel's time with safe squares, and five times with the others."""
    finkel, _, _ = in_a_new_process("finkel", 2, tmp_path)
    seconds, peak, _ = benchmark.pedantic(in_a_new_process, [f"finkel,{change}", 2, tmp_path], rounds=1)
    record_figures(seconds=seconds, times_finkel=seconds / finkel, MB_peak=peak / 1e6)


def on_one_thread(benchmark, record_figures, variant, **options):
    _, effort = benchmark.pedantic(compute, [variant], options, rounds=3)
    seconds = benchmark.stats["min"]
    record_figures(seconds=seconds, sweeps=effort.sweeps, ns_an_update=1e9 * seconds / effort.updates)


@pytest.mark.parametrize(
    "variant", ["quick", "blitz", "royalur-blitz", "aseb", "finkel", pytest.param("masters", marks=large)]
)
def test_preset_on_two_threads(benchmark, record_figures, tmp_path, variant):
    seconds, peak, size = benchmark.pedantic(in_a_new_process, [variant, 2, tmp_path], rounds=1)
    reopening, _, _ = in_a_new_process(variant, 2, tmp_path)
    record_figures(seconds=seconds, MB_peak=peak / 1e6, MB_file=size / 1e6, ms_to_reopen=1e3 * reopening)


def test_two_threads_against_one(benchmark, record_figures):
    def seconds(threads):
        started = time.perf_counter()
        ur.solve("finkel", threads=threads, cache=False)
        return time.perf_counter() - started

    one, two = seconds(1), benchmark.pedantic(seconds, [2], rounds=1)
    record_figures(seconds_on_one=one, seconds_on_two=two, times=one / two)


@pytest.mark.parametrize("question", ["win_chance", "best_move", "analyse"])
def test_a_question_from_python(benchmark, question):
    benchmark(getattr(ur.solve("quick"), question), ur.State("quick", light=[2, 8], dark=[5], roll=3))
