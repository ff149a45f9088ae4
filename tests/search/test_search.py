import functools
import math
import random

import pytest
from reference import Rules, colours_swapped, decisions, random_variant

import ur
from ur.search.evaluators import resolve
from ur.search.searcher import CHOICES
from ur.support import cpu

VARIANTS = [*ur.Variant.presets(), *(random_variant(random.Random(seed)) for seed in range(12))]


def rough(state):
    """An evaluator that tells the colours apart, and that orders moves badly."""
    return random.Random(state.key).random()


def values(choices):
    return [choice.win_chance for choice in sorted(choices, key=lambda choice: choice.move.src)]


def any_states(variant, count, seed):
    return decisions(variant, count, seed) or [ur.State(variant, light=[3], dark=[5], roll=2)]


@pytest.mark.parametrize("evaluator", [None, "classic", rough])
@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_values_equal_the_plain_search(variant, evaluator):
    rules = Rules(variant)
    leaf = functools.cache(rough if evaluator is rough else lambda s: ur.win_chance(s, 0, evaluator=evaluator))
    for depth, state in enumerate(any_states(variant, 4, seed=1), 1):
        expected = rules.move_values(rules.position(state), state.roll, depth, leaf)
        assert values(ur.analyse(state, depth, evaluator=evaluator)) == pytest.approx(expected, abs=1e-6)
        assert ur.win_chance(state, depth, evaluator=evaluator) == pytest.approx(max(expected), abs=1e-6)
        before = rules.before_roll(rules.position(state), depth - 1, leaf)
        assert ur.win_chance(state.without_roll(), depth - 1, evaluator=evaluator) == pytest.approx(before, abs=1e-6)


def test_a_deep_endgame_equals_the_plain_search():
    state = ur.State(light=[10, 13], dark=[9, 14], light_home=5, dark_home=5, roll=1)
    rules = Rules(state.variant)
    rules.before_roll = functools.cache(rules.before_roll)
    expected = rules.move_values(rules.position(state), 1, 14, rough)
    assert values(ur.analyse(state, 14, evaluator=rough)) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("evaluator", [None, "classic"])
def test_table_pruning_history_and_colours_change_no_bit(evaluator):
    plain = ur.Engine(evaluator, table_mb=0, prune=False)
    engines = [ur.Engine(evaluator, table_mb=mb, prune=prune) for mb in (0, 0.002, 4) for prune in (False, True)][1:]
    rng = random.Random(2)
    cases = [(state, rng.randint(1, 5)) for variant in VARIANTS for state in any_states(variant, 4, seed=2) * 2]
    for state, depth in cases + rng.sample(cases, 30):
        expected = plain.analyse(state, depth)
        for engine in engines:
            assert engine.best_move(state, depth) is expected[0].move
            assert engine.win_chance(state, depth) == expected[0].win_chance
            assert engine.analyse(colours_swapped(state), depth) == expected


def test_the_table_keeps_evaluators_apart_however_often_they_change():
    state, engine = ur.State(light=[3, 6], dark=[5], roll=2), ur.Engine(table_mb=0.1)
    first, second = ur.Classic(), ur.Classic(progress=0.2)
    expected = ur.Engine(second).analyse(state, 3)
    for changes in (0, 4094, 4095, 4096):
        assert engine.analyse(state, 3, evaluator=first) != expected
        for _ in range(changes):
            engine.clear()
        assert engine.analyse(state, 3, evaluator=second) == expected


def test_equal_moves_go_to_the_lowest_square():
    state = ur.State(light=[1, 5, 9], roll=1)
    for depth in range(1, 6):
        choices = ur.analyse(state, depth, evaluator=lambda state: 0.5)
        assert [choice.move for choice in choices] == list(state.legal_moves())
        assert ur.best_move(state, depth, evaluator=lambda state: 0.5).src == 1


@pytest.mark.parametrize(
    ("evaluator", "selective", "nodes"), [("net", False, 37424), ("classic", False, 2152992), ("net", True, 38652)]
)
def test_the_node_count_is_pinned(evaluator, selective, nodes):
    """A change that leaves the search's behaviour alone leaves these alone. Any other gives its new counts."""
    engine, states = ur.Engine(evaluator, selective=selective), decisions(ur.Variant(), 30, seed=1)
    assert sum(engine.best_move(state, 6) and engine.stats.nodes for state in states) == nodes


def test_table_and_pruning_save_nodes_and_clear_repeats_them():
    state = ur.State(light=[2, 6, 9], dark=[3, 7], roll=2)
    nodes = {}
    for table_mb, prune in ((0, False), (16, False), (16, True)):
        engine = ur.Engine("classic", table_mb=table_mb, prune=prune)
        engine.best_move(state, 5)
        first = engine.stats
        engine.clear()
        engine.best_move(state, 5)
        assert engine.stats[:3] == first[:3]
        assert (first.depth, first.table_hits > 0) == (5, table_mb > 0)
        nodes[table_mb, prune] = first.nodes
    assert nodes[0, False] > 1.5 * nodes[16, False] > 2.25 * nodes[16, True]


@pytest.mark.skipif(len(cpu.available()) < 2, reason="this processor runs the portable build alone")
@pytest.mark.parametrize("evaluator", [None, "classic"])
def test_the_builds_agree(evaluator):
    fast, portable = (cpu.load("ur.search._tree", name).TreeSearch(1 << 20, True) for name in cpu.available())
    assert type(fast) is not type(portable)
    for variant in VARIANTS:
        for state in any_states(variant, 40, seed=3):
            arguments = resolve(evaluator, variant), state, 3, 0, CHOICES
            assert values(fast.answer(*arguments)) == values(portable.answer(*arguments))


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_classic_is_the_documented_sum(variant):
    rng = random.Random(4)
    classic = ur.Classic(**{name: rng.uniform(-0.05, 0.1) for name in ur.Classic().weights})
    w = classic.weights

    def worth(state, side):
        pieces, middle = state.pieces(side), w["middle" if variant.safe_rosettes else "open_middle"]
        entered = len(pieces) - state.waiting(side)
        return (
            w["progress"] * sum(pieces)
            + w["entered"] * entered
            + w["home"] * state.home(side)
            + middle * (8 in pieces and 8 in variant.rosettes)
        )

    def risk(state, side):
        return sum(square * ur.hit_chance(state, side, square) for square in state.squares(side))

    for state in any_states(variant, 30, seed=4):
        me, you = state.turn, state.turn.other
        logit = w["tempo"] + worth(state, me) - worth(state, you)
        logit += w["attack"] * risk(state, you) - w["danger"] * risk(state, me)
        chance = ur.win_chance(state.without_roll(), 0, evaluator=classic)
        assert chance == pytest.approx(1 / (1 + math.exp(-logit)), abs=1e-6)
