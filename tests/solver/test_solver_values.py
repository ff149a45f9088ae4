"""The solver's numbers: against known values, the move generator and each other."""

import functools
import itertools
import os
import random

import numpy as np
import pytest
from reference import colours_swapped, decisions, exact_chances

import ur
from ur.solver.kernels import converge
from ur.solver.kernels._allocation import allocations
from ur.solver.kernels.blocks.kernel import BlockKernel
from ur.solver.kernels.run import compute
from ur.solver.ranking import ranker
from ur.support import cpu

TWO = "finkel,pieces=2"


@functools.cache
def solved(variant, precision="double"):
    return ur.solve(variant, cache=False, precision=precision)


def chances(table):
    values = np.frombuffer(table.values, np.uint16 if table.precision == "single" else np.float64)
    return values / 65535 if table.precision == "single" else values


def sampled_states(solution, total):
    keys = ur.learning.Batch(solution.variant).sample(total, seed=1)
    states = (ur.State.from_key(key, solution.variant).without_roll() for key in keys)
    return [state if state.turn is ur.LIGHT else colours_swapped(state) for state in states]


def every_rule(paths, pieces):
    options = itertools.product(paths, ["four-binary", "three-binary-0-max"], *[[True, False]] * 3)
    return [
        ur.Variant(path=path, pieces=pieces, dice=dice, safe_rosettes=safe, rosette_rolls=rolls, capture_rolls=captures)
        for path, dice, safe, rolls, captures in options
    ]


@pytest.mark.parametrize(("variant", "value"), [(TWO, 0.518572907496), ("quick", 0.516201102238)])
@pytest.mark.parametrize(("precision", "bound"), [("single", 2e-5), ("double", 1e-11)])
def test_the_first_players_chance(variant, value, precision, bound):
    assert solved(variant, precision).win_chance(ur.State(variant)) == pytest.approx(value, abs=bound)


@pytest.mark.parametrize(
    ("variant", "size"),
    [
        (TWO, 12_869),
        ("quick", 263_121),
        ("blitz", 14_669_769),
        ("aseb", 41_243_781),
        ("royalur-blitz", 41_243_781),
        ("finkel", 137_870_097),
        ("masters", 500_929_993),
    ],
)
def test_positions_are_numbered_without_gaps(variant, size):
    ranking = ranker(ur.Variant.named(variant))
    assert ranking.positions == ranking.slots == size


@pytest.mark.parametrize("path", ["bell", "masters", "aseb", "skiriuk", "murray"])
def test_sampling_reaches_every_position(path):
    solution = solved(f"finkel,pieces=1,path={path}")
    assert len(set(sampled_states(solution, 15 * solution.size))) == solution.size


@pytest.mark.parametrize(("mover", "other", "value"), [(14, 14, 4 / 7), (13, 14, 116 / 161), (14, 13, 74 / 161)])
def test_endgames_that_can_be_worked_out_by_hand(mover, other, value):
    state = ur.State("quick", light=[mover], dark=[other], light_home=2, dark_home=2)
    assert solved("quick").win_chance(state) == pytest.approx(value, abs=1e-11)


@pytest.mark.parametrize(
    "variant",
    ["quick", "masters,pieces=2", "aseb,pieces=2", "blitz,path=skiriuk,pieces=2", "finkel,path=murray,pieces=1"],
)
def test_a_value_is_the_mean_over_rolls_of_its_best_successor(variant):
    solution = solved(variant)
    for state in sampled_states(solution, 400):
        mean = 0
        for roll, odds in enumerate(state.variant.roll_chances):
            if odds:
                rolled = state.with_roll(roll)
                best = max(solution.win_chance(rolled.play(move), side=state.turn) for move in rolled.legal_moves())
                assert solution.win_chance(rolled) == pytest.approx(best, abs=1e-15)
                mean += odds * best
        assert solution.win_chance(state) == pytest.approx(mean, abs=1e-11)


@pytest.mark.parametrize("variant", random.Random(1).sample(every_rule(["bell", "masters", "aseb"], 2), 12), ids=str)
def test_the_block_kernel_agrees_with_the_general_one_everywhere(variant):
    truth = chances(compute(variant, "double", kernel="general")[0])
    assert np.abs(chances(compute(variant, "double")[0]) - truth).max() < 1e-11
    assert np.abs(chances(compute(variant, "single")[0]) - truth).max() < 2e-5


@pytest.mark.skipif("asan" in os.environ.get("LD_PRELOAD", ""), reason="it takes a minute with sanitizers")
def test_blocks_of_every_shape_match_the_move_generator():
    # Only from five pieces up are there full blocks with a piece still waiting.
    solution = solved("blitz", "single")
    tray = [ur.State("blitz", light=squares, dark=[4, 2]) for squares in ([], [1, 2, 3, 4], [2, 3, 4], [1, 4, 8])]
    for state in sampled_states(solution, 2000) + tray:
        mean = sum(odds * solution.win_chance(state, roll=roll) for roll, odds in enumerate(state.variant.roll_chances))
        assert solution.win_chance(state) == pytest.approx(mean, abs=2e-5)
    assert solution.win_chance(ur.State("blitz")) == pytest.approx(0.510387336353, abs=2e-5)


@pytest.mark.parametrize("variant", ["quick", "finkel,path=murray,pieces=1"])
def test_single_precision_is_within_its_bound_everywhere(variant):
    single, double = (chances(solved(variant, precision)._table) for precision in ("single", "double"))
    assert np.abs(single - double).max() < 2e-5


@pytest.mark.parametrize(("variant", "kernel"), [("quick", None), ("masters,pieces=2", None), (TWO, "general")])
def test_threads_do_not_change_a_bit(variant, kernel, monkeypatch):
    monkeypatch.setattr("ur.solver.kernels.run._POSITIONS_A_THREAD", 100)  # So that they share even these small layers.
    one, five = (compute(ur.Variant.named(variant), "double", threads, kernel=kernel)[0] for threads in (1, 5))
    assert one.values == five.values


def test_where_layers_lie_in_memory_does_not_change_a_bit(monkeypatch):
    packed = compute(ur.Variant.named("blitz,pieces=2"), "double")[0]
    monkeypatch.setattr("ur.solver.kernels._allocation._ALIGNMENT", 1 << 18)
    assert compute(ur.Variant.named("blitz,pieces=2"), "double")[0].values == packed.values


@pytest.mark.parametrize(("kernel", "build"), [*(("blocks", build) for build in cpu.available()), ("general", None)])
@pytest.mark.parametrize(("precision", "bound"), [("single", 2e-5), ("double", 1e-11)])
def test_every_kernel_agrees_with_plain_value_iteration_everywhere(kernel, build, precision, bound):
    solution = ur.Solution(compute(ur.Variant.named(TWO), precision, kernel=kernel, build=build)[0])
    truth = exact_chances(TWO)
    assert len(truth) > 25_000
    assert max(abs(solution.win_chance(state) - chance) for state, chance in truth.items()) < bound


@pytest.mark.skipif(len(cpu.available()) < 2, reason="this processor runs one build")
def test_the_two_builds_give_the_same_bits():
    vector, portable = (compute(ur.Variant.named("quick"), build=build)[0] for build in ("v3", "portable"))
    assert vector.values == portable.values
    assert ur.Solution(portable).win_chance(ur.State("quick")) == pytest.approx(0.516201102238, abs=2e-5)


@pytest.mark.parametrize("variant", ur.Variant.presets(), ids=str)
def test_a_layer_takes_memory_only_after_all_that_read_it(variant):
    layers = BlockKernel(variant, False).layers
    found, before = allocations(layers.values()), {}
    for key, place in found.items():
        assert place.end - place.start >= layers[key].bytes
        before[key] = place.after.union(*(before[earlier] for earlier in place.after))
    readers = {key: {key} | {other for other in layers if key in layers[other].needs} for key in layers}
    for (key, place), (later, later_place) in itertools.combinations(found.items(), 2):
        if place.start < later_place.end and later_place.start < place.end:
            assert readers[key] <= before[later]


def test_analysis_ranks_every_move_for_either_colour():
    solution = solved("quick", "single")
    for state in decisions("quick", 300, seed=1):
        choices = solution.analyse(state)
        assert sorted(choices, key=lambda choice: (-choice.win_chance, choice.move.src)) == choices
        assert {choice.move for choice in choices} == set(state.legal_moves())
        for move, chance in choices:
            assert chance == pytest.approx(solution.win_chance(state.play(move), side=state.turn), abs=1e-15)
        assert (solution.best_move(state), solution.win_chance(state)) == choices[0]
        assert solution.analyse(colours_swapped(state)) == choices


def test_a_small_change_is_not_taken_for_a_small_error():
    slow = [1e-6 * 0.999**sweep for sweep in range(20)]
    assert converge.estimated_error(slow) == pytest.approx(sum(slow[-1] * 0.999**n for n in range(1, 30_000)))
    assert converge.estimated_error([1e-9] * 20) == float("inf")


def test_a_table_that_has_not_converged_is_never_returned(monkeypatch, cache):
    monkeypatch.setattr(converge, "MAX_SWEEPS", 4)
    with pytest.raises(ur.UrError, match="not converged"):
        ur.solve(TWO)
    assert not list(cache.glob("*"))


def test_a_boost_that_diverges_is_withdrawn():
    class Unstable:
        best_boost, is_closed, error = 0.4, False, 1.0

        def sweep(self, boost):
            self.error *= 1.2 if boost > 0.1 else 0.5
            return self.error

    layer = Unstable()
    assert converge.converge(layer, 1e-6, lambda done: None) < 50
    assert layer.error < 1e-6
