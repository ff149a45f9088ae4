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
def test_a_level_draws_its_moves_by_a_softmax_of_what_they_seem_to_be_worth(variant):
    state = ur.State(variant, light=[3, 6], dark=[2, 7], roll=1)

    def seeming(move, chance):
        after = state.play(move)
        risk = sum(square * ur.hit_chance(after, ur.LIGHT, square) for square in after.squares(ur.LIGHT))
        liking = 0.4 * move.dst * move.capture + 0.5 * (move.dst in state.variant.rosettes)
        return (math.log(chance / (1 - chance)) + 0.03 * risk) / 0.28 + liking

    judge = None if variant == "quick" else ur.solve(variant)
    weights = {move: math.exp(seeming(move, chance)) for move, chance in ur.analyse(state, 1, evaluator=judge)}
    expected = {move: weight / math.fsum(weights.values()) for move, weight in weights.items()}
    level = ur.agent("level:1", seed=1)
    stated = level.player(state.variant).chances(state)
    assert dict(zip(state.legal_moves(), stated, strict=True)) == pytest.approx(expected, abs=1e-5)
    drawn = collections.Counter(level(state) for _ in range(4000))
    assert {move: count / 4000 for move, count in drawn.items()} == pytest.approx(expected, abs=0.03)


def test_no_level_passes_up_a_tenth_of_the_best_captures_on_squares_9_to_12():
    states = [ur.State.from_key(key, "finkel") for key in ur.learning.Batch().sample(8000, agent="level:7", seed=1)]
    bests = [(state, ur.best_move(state, 2)) for state in states if len(state.legal_moves()) > 1]
    captures = [
        (state, state.legal_moves().index(best)) for state, best in bests if best.capture and 9 <= best.dst <= 12
    ]
    assert len(captures) > 100
    for level in NUMBERED_LEVELS:
        player = ur.agent(level).player(ur.Variant())
        assert sum(player.chances(state)[best] for state, best in captures) > 0.9 * len(captures), level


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
