"""The moves that How to play draws."""

import random

import pytest
from reference import random_variant

import ur
from ur.board._lessons import lessons


def test_the_classic_lessons_use_the_likeliest_roll():
    found = {kind: (lesson["roll"], lesson["move"]) for kind, lesson in lessons(ur.Variant()).items()}
    assert found == {"rosette": (2, "2-4"), "capture": (2, "3-5"), "home": (2, "13-15")}


@pytest.mark.parametrize("seed", range(40))
def test_each_lesson_is_a_legal_move_that_does_what_it_says(seed):
    variant = random_variant(random.Random(seed))
    assert "home" in lessons(variant)
    for kind, lesson in lessons(variant).items():
        move = ur.State.parse(lesson["position"]).parse_move(lesson["move"])
        facts = {"rosette": move.dst in variant.rosettes, "capture": move.capture, "home": move.dst > variant.length}
        assert facts[kind]
