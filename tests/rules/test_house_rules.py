import collections
import random

import pytest
from reference import exact_chances, random_variant

import ur


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("finkel,dice=1-4-6-4-1", "finkel"),
        ("finkel,dice=2-8-12-8-2-0", "finkel"),
        ("finkel, dice = 0-3-3-3-3-3-3", "finkel,dice=d6"),
        ("finkel,dice=2-4-0-6", "finkel,dice=1-2-0-3"),
        ("finkel,rosettes=14+4+8+8", "finkel"),
        ("finkel,rosettes=NONE", "finkel,rosettes=none"),
        ("masters,rosettes=12", "masters,rosettes=12+16"),  # C7, and its mirror A7
        ("finkel,path=murray,rosettes=1+5", "finkel,path=murray,rosettes=1+5+23+27"),
        ("finkel,exact-exit=off,dice=0-0-1", "finkel,dice=0-0-1,exact_exit=no"),
    ],
)
def test_equal_rules_are_one_variant(spelling, name):
    assert ur.Variant.named(spelling).name == name
    assert ur.State.parse(ur.State(spelling).notation()).variant is ur.Variant.named(name)


def test_the_settings_as_arguments():
    variant = ur.Variant(dice=(1, 2, 0, 3), rosettes=(2, 6, 11), exact_exit=False)
    assert (variant.dice, variant.rosettes, variant.roll_chances) == ("1-2-0-3", (2, 6, 11), (1 / 6, 1 / 3, 0, 0.5, 0))
    assert variant.replace(path="aseb").rosettes == (2, 6, 11)
    assert ur.Variant(rosettes=[4, 8, 14]).replace(path="aseb").rosettes == (4, 8, 12, 16)
    assert [len(ur.Variant(dice=dice).roll_chances) for dice in ("three-binary", "four-binary-0-max", "d6")] == [
        5,
        6,
        7,
    ]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"dice": "4"}, "a roll above 0"),
        ({"dice": (1, 0, 1)}, "never roll 1"),
        ({"dice": [1] * 8}, "at most 7 weights"),
        ({"dice": range(10**12)}, "at most 7 weights"),
        ({"dice": (1, 256)}, "at most 256"),
        ({"dice": (1, -1)}, "at least 0"),
        ({"dice": (0.5, 0.5)}, "whole number"),
        ({"dice": 6}, "unknown dice"),
        ({"rosettes": [15]}, "from 1 to 14"),
        ({"rosettes": 4}, "squares of the path"),
        ({"rosettes": "2,6"}, "as in 2\\+6"),
        ({"exact_exit": "no"}, "True or False"),
    ],
)
def test_bad_house_rules_are_refused(changes, cause):
    with pytest.raises(ur.UrError, match=cause):
        ur.Variant(**changes)


def test_a_move_past_the_end_goes_home():
    state = ur.State("finkel,dice=d6,exact_exit=no", light=[12, 14], roll=6)
    assert [str(move) for move in state.legal_moves()] == ["0-6", "12-15", "14-15"]
    assert state.parse_move("14") == state.parse_move("14-off") == ur.Move(14, 15)
    assert ur.State.from_key(state.key, state.variant) == state
    with pytest.raises(ur.UrError, match="the 1-2-0-3 dice give 0, 1 or 3"):
        ur.State("finkel,dice=1-2-0-3", roll=2)


def test_weighted_dice_roll_by_their_weights():
    dice = ur.Dice("finkel,dice=1-2-0-3-0-0-250", seed=1)
    counts = collections.Counter(dice.roll() for _ in range(256_000))
    assert counts == pytest.approx({0: 1000, 1: 2000, 3: 3000, 6: 250_000}, abs=300)


@pytest.mark.parametrize("seed", range(10))
def test_the_solver_and_a_forecast_agree_with_plain_iteration_under_random_rules(seed):
    variant = random_variant(random.Random(seed), pieces=1)
    solution, truth = ur.solve(variant, precision="double"), exact_chances(variant)
    assert max(abs(solution.win_chance(state) - chance) for state, chance in truth.items()) < 1e-10
    assert ur.forecast(variant=variant, solution=solution).win_chance == pytest.approx(
        truth[ur.State(variant)], abs=1e-5
    )
