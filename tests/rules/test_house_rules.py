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
        ("finkel,safe_squares=11+2+8+6+14", "finkel,safe_squares=6+11"),
        ("finkel,safe_squares=1+8,entry_rolls=4+3+2+1+0,repeat_rolls=0+5", "finkel"),
        ("masters,safe_squares=12+8", "masters,safe_squares=8+12+16"),
        ("finkel,repeat-rolls=4+6+4,entry_rolls=5+2+1", "finkel,entry_rolls=1+2,repeat_rolls=4"),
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
        ({"safe_squares": [0]}, "from 1 to 14"),
        ({"entry_rolls": "0+5"}, "no piece could ever enter"),
        ({"entry_rolls": ()}, "no piece could ever enter"),
        ({"repeat_rolls": [7]}, "from 0 to 6"),
        ({"repeat_rolls": 4}, "as in 1\\+4"),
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


def test_by_default_every_roll_of_the_dice_enters():
    assert ur.Variant().entry_rolls == (1, 2, 3, 4)
    assert ur.Variant(entry_rolls=(1, 2, 3, 4)).replace(dice="d6").entry_rolls == (1, 2, 3, 4, 5, 6)


def test_a_roll_repeats_after_any_move_but_a_pass_or_a_win():
    rules = "finkel,pieces=2,entry_rolls=1+2,repeat_rolls=3"
    state = ur.State(rules, light=[12], roll=3)
    assert state.legal_moves() == (ur.Move(12, 15, extra_roll=True),)
    assert state.describe("12-15") == "bear off from 12 (B8), rolls again for the 3"
    assert state.play("12-15").with_roll(3).play(ur.PASS).turn is ur.DARK
    assert ur.State(rules, light=[12], light_home=1, roll=3).legal_moves() == (ur.Move(12, 15),)


@pytest.mark.parametrize(("move", "cause"), [("0-3", "enters only on a roll of 1 or 4"), ("3-6", "on a safe square")])
def test_a_move_that_a_house_rule_forbids_says_why(move, cause):
    with pytest.raises(ur.IllegalMoveError, match=cause):
        ur.State("finkel,safe_squares=6,entry_rolls=1+4", light=[3], dark=[6], roll=3).play(move)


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
