"""One formula as a function of a state, batched in NumPy, and batched in Numba, beside `classic`, at depth 5."""

import time

import numpy as np
import pytest
from test_search_speed import positions

import ur

BATCH = ur.learning.Batch("finkel")
SQUARES = np.array([*range(15), 7 * 15], np.float32)
WEIGHTS = np.concatenate([SQUARES, -SQUARES, np.zeros(BATCH.observation_size - 32, np.float32)])


def race(state):
    return 0.5 + (sum(state.pieces(state.turn)) - sum(state.pieces(state.turn.other))) / 250


def in_numpy(keys):
    return 0.5 + np.rint(BATCH.observe(keys) @ WEIGHTS).astype(float) / 250


def by_bits(keys):
    """Reads the keys as docs/formats.md lays them out. Each piece that is not home has 15 - square still to go."""
    chances = np.empty(len(keys))
    for index, key in enumerate(keys.view(np.int64)):
        lead = 15 * ((key >> 57 & 7) - (key >> 27 & 7))
        for bit in range(14):
            lead += (14 - bit) * ((key >> 30 + bit & 1) - (key >> bit & 1))
        chances[index] = 0.5 + (-lead if key >> 60 & 1 else lead) / 250
    return chances


@pytest.mark.parametrize("kind", ["numpy", "numba"])
def test_times_as_fast_as_a_state_at_a_time(benchmark, record_figures, kind):
    formula = in_numpy if kind == "numpy" else pytest.importorskip("numba").njit(by_bits)
    inside = []

    def timed(keys):
        started = time.perf_counter()
        chances = formula(keys)
        inside[-1] += 1000 * (time.perf_counter() - started) / len(states)
        return chances

    evaluators = {"state": race, "batched": ur.batched_evaluator(timed), "classic": "classic"}
    states, times, moves = positions()[:30], {name: [] for name in evaluators}, {}

    def search():
        inside.append(0)
        for name, evaluator in evaluators.items():
            started = time.perf_counter()
            moves[name] = [ur.best_move(state, 5, evaluator=evaluator) for state in states]
            times[name].append(1000 * (time.perf_counter() - started) / len(states))

    benchmark.pedantic(search, rounds=3)
    assert moves["batched"] == moves["state"]
    best = {f"ms_{name}": min(found) for name, found in times.items()}
    added = min(whole - part for whole, part in zip(times["batched"], inside, strict=True)) / best["ms_classic"]
    record_figures(times_as_fast=best["ms_state"] / best["ms_batched"], classic_searches_added=added, **best)
