import collections
import copy
import itertools
import pickle
import random

import numpy as np
import pytest
from reference import LIGHT_PATHS, ODDS

import ur


def test_presets():
    rules = {v.name: (v.path, v.pieces, v.dice, v.safe_rosettes, v.capture_rolls) for v in ur.Variant.presets()}
    assert rules == {
        "finkel": ("bell", 7, "four-binary", True, False),
        "quick": ("bell", 3, "four-binary", True, False),
        "blitz": ("bell", 5, "four-binary", False, True),
        "royalur-blitz": ("masters", 5, "four-binary", False, True),
        "masters": ("masters", 7, "three-binary-0-max", False, False),
        "aseb": ("aseb", 5, "four-binary", True, False),
    }
    finkel = ur.Variant()
    assert (finkel.length, finkel.rosettes) == (14, (4, 8, 14))
    assert finkel.roll_chances == (1 / 16, 4 / 16, 6 / 16, 4 / 16, 1 / 16)
    assert (finkel.tile(ur.DARK, 8), finkel.tile(ur.DARK, 14), finkel.tile("light", 1)) == ("B4", "C7", "A4")


def test_every_variant_has_its_own_name_that_reads_back():
    names = set()
    for path, pieces, dice, safe, rosette, capture in itertools.product(LIGHT_PATHS, range(1, 8), ODDS, *[(0, 1)] * 3):
        variant = ur.Variant(
            path=path, pieces=pieces, dice=dice, safe_rosettes=safe, rosette_rolls=rosette, capture_rolls=capture
        )
        names.add(variant.name)
        assert eval(repr(variant)) is pickle.loads(pickle.dumps(variant)) is copy.deepcopy(variant) is variant
    assert len(names) == 1680


def test_the_same_rules_are_the_same_variant():
    assert ur.Variant().replace(pieces=np.int8(3)) is ur.Variant.named(" Finkel, Pieces = 3 ")
    assert ur.Variant.named("finkel,pieces=5,safe-rosettes=no,capture_rolls=True").name == "blitz"
    with pytest.raises(AttributeError):
        ur.Variant().pieces = 3


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("chess", "finkel, quick, blitz, royalur-blitz, masters, aseb"),
        ("finkel,pieces=8", "from 1 to 7"),
        ("finkel,pieces=many", "whole number"),
        ("finkel,pieces", "like pieces=4"),
        ("finkel,pieces=2,pieces=3", "twice"),
        ("finkel,colour=red", "unknown setting"),
        ("finkel,path=round", "unknown path"),
        ("finkel,dice=d8", "unknown dice"),
        ("finkel,safe_rosettes=maybe", "yes, no"),
        (7, "Variant or its name"),
    ],
)
def test_bad_variants(name, cause):
    with pytest.raises(ur.UrError, match=cause):
        ur.Variant.named(name)


def test_an_option_is_not_read_from_text():
    with pytest.raises(ur.UrError, match="True or False"):
        ur.Variant(safe_rosettes="no")


def rolls(dice, count=40):
    return [dice.roll() for _ in range(count)]


@pytest.mark.parametrize("name", ["finkel", "masters"])
def test_dice_have_the_exact_odds(name):
    total = 200_000
    seen = collections.Counter(rolls(ur.Dice(name, seed=1), total))
    odds = ODDS[ur.Variant.named(name).dice]
    assert set(seen) == set(odds)
    assert sum((seen[roll] - total * chance) ** 2 / (total * chance) for roll, chance in odds.items()) < 18.5


def test_a_seed_fixes_the_rolls():
    dice = ur.Dice(seed=np.int64(1))
    random.seed(5)
    assert rolls(dice, 12) == [2, 1, 4, 1, 2, 1, 1, 1, 4, 0, 2, 1]
    copies = copy.copy(dice), pickle.loads(pickle.dumps(dice))
    assert rolls(copies[0]) == rolls(copies[1]) == rolls(dice)
    assert len({tuple(rolls(ur.Dice(seed=seed))) for seed in (0, 1, -1, 2**64, 2**64 + 1, None, None)}) == 7


def test_a_variant_is_made_from_a_name_and_changes():
    assert ur.Variant("finkel") is ur.Variant() is ur.Variant(ur.Variant())
    assert ur.Variant("blitz", pieces=7).name == "blitz,pieces=7"
    assert ur.Variant("masters,pieces=2", safe_rosettes=True).name == "masters,pieces=2,safe_rosettes=yes"
    for wrong in ("chess", 7, None):
        with pytest.raises(ur.UrError, match="finkel, quick"):
            ur.Variant(wrong)
