import collections
import itertools
import math
import pickle

import pytest

import ur
from ur.agents import NUMBERED_LEVELS
from ur.agents.loading import agent_named

STATE = ur.State("quick", light=[2, 6], dark=[3], roll=1)
NO_NET = "finkel,pieces=2,dice=d6,exact_exit=no"


@pytest.mark.parametrize("variant", ["finkel,pieces=2", NO_NET])
def test_each_level_beats_the_one_below(variant):
    chances = [ur.forecast(level, "perfect", variant).win_chance for level in NUMBERED_LEVELS]
    assert all(lower < higher for lower, higher in itertools.pairwise(chances))


@pytest.mark.parametrize("variant", ["quick", "quick,capture_rolls=yes"])
def test_a_level_draws_its_moves_by_a_softmax_of_the_default_evaluators_logits(variant):
    state = ur.State(variant, light=[2, 6], dark=[3], roll=1)
    weights = {move: (chance / (1 - chance)) ** (1 / 0.213) for move, chance in ur.analyse(state, 1)}
    expected = {move: weight / math.fsum(weights.values()) for move, weight in weights.items()}
    level = ur.agent("level:1", seed=1)
    stated = level._player(state.variant).chances(state)
    assert dict(zip(state.legal_moves(), stated, strict=True)) == pytest.approx(expected, abs=1e-5)
    drawn = collections.Counter(level(state) for _ in range(4000))
    assert {move: count / 4000 for move, count in drawn.items()} == pytest.approx(expected, abs=0.03)


def test_a_seed_fixes_a_levels_choices():
    level = ur.agent(" Level : 2 ", seed=5)
    twins = pickle.loads(pickle.dumps(level)), agent_named("level:2", 5), ur.agent(ur.agent("level:2"), seed=5)
    moves = [level(STATE) for _ in range(40)]
    assert all([twin(STATE) for _ in range(40)] == moves for twin in twins)
    other = ur.agent("level:2", seed=6)
    assert [other(STATE) for _ in range(40)] != moves


@pytest.mark.parametrize("name", ["level", "level:0", "level:11", "level:3s", "level:-1"])
def test_there_are_ten_levels(name):
    for find in ur.agent, agent_named:
        with pytest.raises(ur.UrError, match="level:1 to level:10"):
            find(name)
