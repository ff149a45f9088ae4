"""`ur.best_move` against the plain search in expectiminimax.c, on the same Finkel decisions in the same run."""

import ctypes
import statistics
import subprocess
import time
from pathlib import Path

import pytest
from reference import decisions
from test_search_speed import positions

import ur

ROUNDS = 5
GAMES = 2060
DECISIONS = {5: slice(2000), 7: slice(2000, GAMES)}


class Side(ctypes.Structure):
    _fields_ = (("squares", ctypes.c_uint16), ("waiting", ctypes.c_uint8), ("progress", ctypes.c_uint8))


class Decision(ctypes.Structure):
    _fields_ = (("mover", Side), ("other", Side), ("roll", ctypes.c_int))


def sides(state):
    return [
        Side(sum(1 << square for square in state.squares(side)), state.waiting(side), sum(state.pieces(side)))
        for side in (state.turn, state.turn.other)
    ]


def as_array(states):
    return (Decision * len(states))(*(Decision(*sides(state), state.roll) for state in states))


def search(baseline, array, depth):
    chances = (ctypes.c_float * len(array))()
    baseline.search(array, len(array), depth, chances)
    return chances


@pytest.fixture(scope="module")
def baseline(tmp_path_factory):
    """The C program, compiled for this processor."""
    source, built = Path(__file__).with_name("expectiminimax.c"), tmp_path_factory.mktemp("baseline") / "baseline.so"
    subprocess.run(["cc", "-O3", "-march=native", "-fPIC", "-shared", "-o", built, source, "-lm"], check=True)
    library = ctypes.CDLL(str(built))
    library.estimate.restype = ctypes.c_float
    return library


def test_the_baseline_searches_the_whole_tree_and_finds_its_value(baseline):
    leaves = ctypes.c_uint64.in_dll(baseline, "leaves")
    ending = ur.State(light=[12, 14], dark=[11], light_home=5, dark_home=6, roll=1)
    for state in [*decisions("finkel", 100, seed=1), ending]:
        leaves.value = 0
        search(baseline, as_array([state]), 5)
        assert leaves.value == ur.perft(state, 5)
        expected = ur.win_chance(state, 3, evaluator=lambda leaf: baseline.estimate(*sides(leaf)))
        assert search(baseline, as_array([state]), 3)[0] == pytest.approx(expected, abs=1e-6)


@pytest.mark.benchmark(group="ur and then plain C")
@pytest.mark.parametrize("evaluator", ["classic", "net"])
@pytest.mark.parametrize("depth", DECISIONS)
def test_times_as_fast_as_plain_c(benchmark, record_figures, baseline, depth, evaluator):
    """Each round has decisions of its own, so that the engine's table holds no answer from an earlier one."""
    states = positions(count=GAMES)[DECISIONS[depth]]
    batches = (states[first::ROUNDS] for first in range(ROUNDS))
    ours, plain = [], []

    def time_both():
        array = as_array(batch := next(batches))
        started = time.process_time()
        moves = [ur.best_move(state, depth, evaluator=evaluator) for state in batch]
        between = time.process_time()
        chances = search(baseline, array, depth)
        plain.append(time.process_time() - between)
        ours.append(between - started)
        assert all(move in state.legal_moves() for move, state in zip(moves, batch, strict=True))
        assert 0 < statistics.mean(chances) < 1

    ur.best_move(ur.State(light=[2], roll=1), depth, evaluator=evaluator)  # Loads the evaluator.
    benchmark.pedantic(time_both, rounds=ROUNDS)
    record_figures(
        times_as_fast=sum(plain) / sum(ours),
        ms_a_move=1000 * sum(ours) / len(states),
        ms_in_plain_C=1000 * sum(plain) / len(states),
    )
