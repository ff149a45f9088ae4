"""A default `ur depths`, a forecast and a best response in Finkel, each beside the solve that cached its table."""

import os
import subprocess
import sys

import pytest

RUN = """
import resource, sys, time, ur
started = time.perf_counter()
{}
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(time.perf_counter() - started, peak)
"""


def in_a_new_process(call, cache):
    """The seconds that `call` takes, and the peak memory."""
    # Through a shell, since a child of this process would start with its peak.
    command = ["sh", "-c", '"$@"; exit', "sh", sys.executable, "-c", RUN.format(call)]
    return [*map(float, subprocess.check_output(command, env=os.environ | {"UR_CACHE_DIR": str(cache)}).split())]


@pytest.mark.parametrize(
    "call",
    ["ur.compare_depths()", "ur.forecast('expert', 'normal')", "ur.best_response('expert')"],
    ids=["depths", "forecast", "best_response"],
)
def test_in_solves(call, benchmark, record_figures, tmp_path):
    solve, _ = in_a_new_process("ur.solve('finkel')", tmp_path)
    seconds, peak = benchmark.pedantic(in_a_new_process, (call, tmp_path), rounds=1)
    record_figures(seconds=seconds, solves=seconds / solve, GB=peak / 1e9)
