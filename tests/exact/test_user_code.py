"""A user's own evaluators and policies get exact answers, or a refusal."""

import collections
import random

import numpy as np
import pytest
from exact_reference import chain_from
from match_bots import race

import ur
from ur.measure import _depth_sample

TWO = "finkel,pieces=2"
BATCH = ur.learning.Batch(TWO)


def moody(state):
    """Light likes to be ahead, and dark to be behind."""
    return race(state) if state.turn is ur.LIGHT else 1 - race(state) ** 2


def batched(function):
    return ur.batched_evaluator(lambda keys: [function(ur.State.from_key(key, TWO)) for key in keys])


def uniform(keys):
    masks = BATCH.masks(keys)
    return masks / masks.sum(axis=1, keepdims=True)


@pytest.fixture(autouse=True)
def few_searches_to_time(monkeypatch):
    monkeypatch.setattr(_depth_sample, "POOL", 100)


@pytest.mark.parametrize("evaluator", [race, moody])
def test_an_evaluator_gets_the_exact_figures_of_its_real_searches(evaluator):
    searches = ur.agent(evaluator=evaluator, depth=2)
    second, twin = ur.compare_depths(TWO, [2], evaluators=[evaluator, batched(evaluator)], games=20, seed=1)
    assert (second.method, second.loss, second.win_rate) == ("exact", twin.loss, twin.win_rate)
    found = ur.regret(searches, TWO, exact=True)
    assert (second.loss, second.best_rate) == pytest.approx((found.loss, found.best_rate), rel=1e-5)
    sampled = ur.regret(searches, TWO, decisions=3000)
    assert sampled.interval.low < second.loss < sampled.interval.high
    state = ur.State.parse(second.worst_position)
    values = dict(ur.solve(TWO).analyse(state))
    assert max(values.values()) - values[searches(state)] == pytest.approx(second.worst_loss, rel=1e-6)
    match = ur.match(searches, ur.agent(evaluator=evaluator, depth=1), TWO, games=20, seed=1)
    assert second.adjusted_win_rate == match.adjusted_win_rate


def test_forecasts_and_best_responses_follow_each_colour_of_an_evaluator():
    agent, chain = ur.agent(evaluator=moody, depth=1), chain_from(ur.State(TWO))
    shares, response = chain.shares(agent, agent), ur.best_response(agent, TWO)
    for free, agents in ([], (agent, agent)), ([0], (response, agent)), ([1], (agent, response)):
        assert ur.forecast(*agents, TWO).win_chance == pytest.approx(chain.light_chances(shares, free)[0], abs=1e-5)


def test_an_evaluator_values_each_position_once_with_progress():
    asked, reports = collections.Counter(), []

    def counting(state):
        asked[state] += 1
        return race(state)

    ur.forecast(ur.agent(evaluator=counting, depth=5), "first", TWO, progress=reports.append)
    assert set(asked.values()) == {1} and len(asked) == 2 * ur.solve(TWO).size
    assert reports == sorted(reports) and reports[0] < 0.01 and reports[-1] == pytest.approx(1)


def test_a_policy_of_chances_counts_by_them():
    policy = ur.batched(uniform, probabilities=True)
    for call in (
        lambda agent: ur.forecast(agent, "perfect", TWO).win_chance,
        lambda agent: ur.forecast("first", agent, start=f"{TWO} 2/5 dark 1").plies,
        lambda agent: ur.forecast(ur.best_response(agent, TWO), "random", TWO).win_chance,
        lambda agent: ur.regret(agent, TWO, exact=True).loss,
        lambda agent: ur.regret(agent, TWO, exact=True, positions="own").loss,
    ):
        assert call(policy) == pytest.approx(call("random"), rel=1e-5)


def seldom_random(state, choices=random.Random(1)):  # noqa: B008
    return choices.choice(state.legal_moves()) if choices.random() < 0.02 else state.legal_moves()[0]


def reseeded(keys):
    return (BATCH.masks(keys) * np.random.default_rng(1).random((len(keys), 16))).argmax(axis=1)


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        (seldom_random, "two answers.*probabilities=True"),
        (ur.batched(reseeded), "two answers.*probabilities=True"),
        (ur.agent(evaluator=lambda state: random.random(), depth=1), "two values"),
        ("classic@1ms", "has a time limit"),
    ],
)
def test_an_agent_that_does_not_repeat_itself_is_refused(agent, message):
    for call in (
        lambda: ur.forecast(agent, "first", TWO),
        lambda: ur.forecast("first", agent, TWO),
        lambda: ur.best_response(agent, TWO),
        lambda: ur.regret(agent, TWO, exact=True),
    ):
        with pytest.raises(ur.UrError, match=message):
            call()


def test_regret_in_a_policys_own_games():
    exact, sampled = (ur.regret("greedy", TWO, positions="own", exact=exact) for exact in (True, False))
    assert sampled.interval.low < exact.loss < sampled.interval.high
    assert min(losses := ur.forecast("greedy", "greedy", TWO).loss) < exact.loss < max(losses)
    assert not min(losses) < ur.regret("greedy", TWO, exact=True).loss < max(losses)
    assert ur.regret("perfect", TWO, positions="own", exact=True).loss == 0


def test_exact_regret_says_what_it_ignores():
    with pytest.warns(UserWarning, match="ignores decisions and seed"):
        ur.regret("first", TWO, exact=True, decisions=5, seed=3)
