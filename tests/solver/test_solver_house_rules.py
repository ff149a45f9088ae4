"""Solving under house rules, and refusing those whose games may never end."""

import os
import random

import numpy as np
import pytest
from reference import Rules, exact_chances, random_variant

import ur
from ur.solver.formats._residual import largest_residual
from ur.solver.kernels._endless import endless_key
from ur.solver.kernels.blocks.kernel import BlockKernel
from ur.solver.kernels.run import _kernel_for, _plainly_ends, compute
from ur.support import cpu

TWO = "finkel,pieces=2"
THREE_RULES = "safe_squares=6+11,entry_rolls=1+3,repeat_rolls=2+3"


def chances(variant, precision, kernel=None, build=None):
    table, _ = compute(ur.Variant.named(variant), precision, kernel=kernel, build=build)
    return np.frombuffer(table.values, np.uint16) / 65535 if precision == "single" else np.frombuffer(table.values)


def house_rules(seed, pieces):
    rng = random.Random(seed)
    return random_variant(rng, path=rng.choice(["bell", "masters", "aseb"]), pieces=pieces).name


def can_go_on_for_ever(state):
    rules = Rules(state.variant)
    moves, found = {}, [rules.position(state)]
    while found:
        if (position := found.pop()) not in moves and rules.winner(position) is None:
            moves[position] = [{*rules.moves(position, roll).values()} for roll in rules.odds]
            found += set().union(*moves[position])
    while ends := [position for position, rolls in moves.items() if any(map(moves.keys().isdisjoint, rolls))]:
        for position in ends:
            del moves[position]
    return rules.position(state) in moves


@pytest.mark.parametrize("variant", [house_rules(seed, 2) for seed in range(10)])
def test_the_block_kernel_agrees_with_the_general_one(variant):
    truth = chances(variant, "double", "general")
    for build in cpu.available():
        assert np.abs(chances(variant, "double", "blocks", build) - truth).max() < 1e-11
    assert np.abs(chances(variant, "single") - truth).max() < 2e-5


@pytest.mark.parametrize(
    ("kernel", "variant"),
    [
        *(("blocks", house_rules(seed, 1)) for seed in range(10, 22)),
        ("blocks", f"{TWO},dice=0-1-0-0-0-2,exact_exit=no,rosettes=1+13"),
        # It takes two pieces to show a rule by which one piece guards or hinders another.
        *(("general", house_rules(seed, 2)) for seed in range(10)),
    ],
)
def test_each_kernel_agrees_with_plain_value_iteration(kernel, variant):
    solution = ur.Solution(compute(ur.Variant.named(variant), "double", kernel=kernel)[0])
    assert max(abs(solution.win_chance(state) - chance) for state, chance in exact_chances(variant).items()) < 1e-11


@pytest.mark.parametrize("variant", [f"{TWO},{THREE_RULES}", *(house_rules(seed, 2) for seed in range(10))])
def test_the_moves_listed_by_block_are_those_of_the_general_kernel(variant):
    table, _ = compute(ur.Variant(variant), "double", kernel="general")
    assert largest_residual(table, 0, len(table.values) // 8) < 1e-11


@pytest.mark.skipif("asan" in os.environ.get("LD_PRELOAD", ""), reason="it takes a minute with sanitizers")
@pytest.mark.parametrize("more", [{}, {"safe_squares": "7", "entry_rolls": "1+4+6", "repeat_rolls": "3+4+5"}], ids=len)
def test_blocks_of_every_shape_take_high_rolls_and_any_rosettes(more):
    variant = ur.Variant(pieces=5, dice=(1, 1, 0, 2, 1, 1, 3), rosettes=(1, 3, 6, 13), exact_exit=False, **more)
    solution = ur.solve(variant, cache=False)
    entries = [[square for square in (1, 2, 3, 4) if taken >> square & 1] for taken in range(0, 32, 2)]
    states = [ur.State(variant, light=squares, dark=[4, 2]) for squares in entries]
    states += [ur.State.from_key(key, variant).without_roll() for key in ur.learning.Batch(variant).sample(999, seed=1)]
    for state in states:
        rolls = enumerate(variant.roll_chances)
        mean = sum(odds * solution.win_chance(state, roll=roll) for roll, odds in rolls if odds)
        assert solution.win_chance(state) == pytest.approx(mean, abs=2e-5)


@pytest.mark.parametrize(
    "variant", ["finkel,dice=d6,exact_exit=no", "masters,dice=1-2-0-3", "aseb,rosettes=2+6+11", f"finkel,{THREE_RULES}"]
)
def test_house_rules_use_the_block_kernel(variant):
    assert type(_kernel_for(ur.Variant.named(variant), "single")) is BlockKernel


@pytest.mark.parametrize(
    "variant",
    [f"{TWO},dice=255-1", "aseb,pieces=2,dice=200-1-0-55", f"{TWO},dice=5-1", f"{TWO},dice=55-100-100-1,entry_rolls=3"],
)
def test_dice_that_mostly_pass_stay_within_the_bound(variant):
    assert np.abs(chances(variant, "single") - chances(variant, "double", "general")).max() < 2e-5


@pytest.mark.parametrize(
    "variant",
    [
        "finkel,pieces=1,dice=1-0-1,exact_exit=no",
        "blitz,pieces=2,dice=1-0-0-1,exact_exit=no",
        f"{TWO},dice=0-1-0-0-0-0-25,rosette_rolls=no,exact_exit=no",
    ],
)
def test_values_that_rounding_keeps_in_a_cycle_settle_within_the_bound(variant):
    assert np.abs(chances(variant, "single") - chances(variant, "double")).max() < 2e-5


def test_an_oscillation_that_the_boost_keeps_alive_dies_down():
    variant = "quick,dice=1-30,safe_rosettes=no,exact_exit=no,rosettes=8+12+13"
    assert ur.solve(variant, cache=False).win_chance(ur.State(variant)) == pytest.approx(0.4402293, abs=2e-5)


def test_every_game_that_ends_is_solved_with_dice_like_a_coin():
    rng, solved = random.Random(1), 0
    for _ in range(80):
        dice = [rng.choice([1, 1, 2, 30]), *rng.sample([rng.choice([1, 1, 2, 30]), 0, 0, 0, 0, 0], 6)]
        variant = random_variant(rng, pieces=1, dice=dice, exact_exit=False)
        if not endless_key(variant, lambda: None, 1):
            assert np.abs(chances(variant, "single") - chances(variant, "double", "general")).max() < 2e-5, variant
            solved += 1
    assert solved > 50


@pytest.mark.parametrize(
    "variant",
    [
        "masters,pieces=2,dice=1-1-1,safe_rosettes=yes,rosettes=12+13+14",  # Two pieces of each side meet head on.
        "finkel,pieces=1,dice=0-0-0-0-1,safe_rosettes=no,exact_exit=no",  # Every move is forced, and they go round.
        "finkel,path=skiriuk,pieces=1,dice=0-1",
        "masters,pieces=2,dice=1-1-1,safe_squares=12+13+14",
    ],
)
def test_rules_whose_games_may_never_end_are_refused(variant, cache):
    with pytest.raises(ur.UrError, match="play may never end") as refusal:
        ur.solve(variant)
    assert not list(cache.glob("*"))
    stuck = ur.State.parse(str(refusal.value).split("'")[1])
    assert can_go_on_for_ever(stuck)
    with pytest.raises(ur.UrError, match="play may never end: .* these agents go round"):
        ur.forecast("first", "random", start=stuck, solution=False)


def test_endless_play_is_found_wherever_there_is_some():
    rng, verdicts = random.Random(1), set()
    for _ in range(60):
        dice = [int(rng.random() < 0.3), *rng.sample([1, int(rng.random() < 0.3), 0, 0, 0, 0], 6)]
        variant = random_variant(rng, pieces=1, dice=dice, exact_exit=False)
        key = endless_key(variant, lambda: None, 1)
        assert can_go_on_for_ever(ur.State.from_key(key, variant) if key else ur.State(variant)) == bool(key)
        assert not (key and _plainly_ends(variant))
        verdicts.add(bool(key))
    assert verdicts == {True, False}
