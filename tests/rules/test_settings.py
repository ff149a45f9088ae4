"""Every row of the table of settings reaches everything that is made from it."""

import inspect
import os
import random

import pytest
from played import random_game
from reference import random_variant

import ur
from ur.board import views
from ur.rules.settings import SETTINGS
from ur.rules.words import explain
from ur.solver.cache import path_of

BASE = ur.Variant("finkel,pieces=1")
OTHER_VALUE = {"choice": "masters", "number": 2, "dice": "three-binary-0-max", "squares": (6, 11), "rolls": (1, 4)}


def test_the_random_rules_of_the_property_tests_vary_every_setting():
    drawn = [random_variant(random.Random(seed)) for seed in range(40)]
    assert [name for name in SETTINGS if len({getattr(variant, name) for variant in drawn}) == 1] == []


@pytest.mark.parametrize("setting", SETTINGS.values(), ids=list(SETTINGS))
def test_a_setting_changes_every_name_and_is_held_or_refused_by_every_export(setting, tmp_path):
    value = not setting.default if setting.kind == "switch" else OTHER_VALUE[setting.kind]
    variant = BASE.replace(**{setting.name: value})
    assert getattr(variant, setting.name) == value != getattr(BASE, setting.name)
    assert setting.name in inspect.signature(ur.Variant).parameters and setting.name in ur.Variant.__doc__
    assert variant.name != BASE.name and ur.Variant(variant.name) is variant
    assert path_of(variant, "single") != path_of(BASE, "single")
    assert explain(variant) != explain(BASE)
    assert views.rules(variant)["title"] != views.rules(BASE)["title"]
    assert ", )" not in views.rules(variant)["title"]

    game, solution = random_game(variant), ur.solve(variant, cache=False)
    refused = set() if setting.royalur else {"json", "rgu"}
    if setting.name == "exact_exit":
        refused.add("rgn")
    for suffix, thing in {"ur": game, "rgn": game, "json": game, "urt": solution, "rgu": solution}.items():
        path = tmp_path / f"export.{suffix}"
        if suffix in refused:
            with pytest.raises(ur.UrError, match=f"cannot hold {setting.name}="):
                thing.save(path)
            assert not path.exists()
        else:
            thing.save(path)
            assert type(thing).load(path).variant is variant


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("finkel", "bell_7_four-binary_safe_rosette_single.urt"),
        ("royalur-blitz,rosettes=none", "masters_5_four-binary_rosette_capture_rosettes_single.urt"),
        ("quick,dice=1-2,exact_exit=no,rosettes=4+9", "bell_3_1-2_safe_rosette_rosettes+4+9_any-exit_single.urt"),
    ],
)
def test_cached_tables_keep_their_names(name, file):
    assert os.path.basename(path_of(ur.Variant(name), "single")) == file
