"""`ur.perfect_move` beside the default `ur.best_move`: a call, and the first call of a new process."""

import subprocess
import sys
import time

import pytest
from test_search_speed import positions

import ur

ROUNDS = 5
FIRST_CALL = """
import time, ur
state, started = ur.State("{}", light=[2, 6], dark=[7], roll=1), time.perf_counter()
ur.{}(state)
print(time.perf_counter() - started)
"""


@pytest.mark.parametrize("variant", ur.Variant.presets(), ids=str)
def test_beside_best_move(benchmark, record_figures, variant):
    """Each round has decisions of its own, so that the table holds no answer from an earlier one."""
    states, times = positions(variant, 2500), {ur.perfect_move: [], ur.best_move: []}
    batches = (states[first::ROUNDS] for first in range(ROUNDS))

    def time_both():
        batch = next(batches)
        for choose, found in times.items():
            choose(ur.State(variant, roll=1))
            started = time.process_time()
            for state in batch:
                choose(state)
            found.append((time.process_time() - started) / len(batch))

    def first_call(name):
        command = [sys.executable, "-c", FIRST_CALL.format(variant, name)]
        return min(float(subprocess.check_output(command)) for _ in range(ROUNDS))

    benchmark.pedantic(time_both, rounds=ROUNDS)
    perfect, best = (1e6 * sum(found) / ROUNDS for found in times.values())
    record_figures(us_perfect=perfect, us_best=best, first_calls=first_call("perfect_move") / first_call("best_move"))
