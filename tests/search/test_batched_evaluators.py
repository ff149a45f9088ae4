import pickle
import random

import numpy as np
import pytest
from array_forms import FORMS
from interrupts import ctrl_c_once_busy
from reference import decisions, random_variant

import ur
from ur.learning import Batch

STATE = ur.State(light=[2, 6, 9], dark=[3, 7], roll=2)


def scrambled(keys):
    """It tells the colours apart, and orders moves badly."""
    return (keys * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(40)) / 2**24


def one_at_a_time(state):
    return (state.key * 0x9E3779B97F4A7C15 % 2**64 >> 40) / 2**24


def counting(sizes, formula=scrambled):
    return ur.batched_evaluator(lambda keys: sizes.append(len(keys)) or formula(keys))


@pytest.mark.parametrize("variant", ["finkel", *(random_variant(random.Random(seed)) for seed in range(6))], ids=str)
def test_it_gives_what_the_same_formula_gives_a_state_at_a_time(variant):
    fast = ur.batched_evaluator(scrambled)
    for depth, state in enumerate(decisions(ur.Variant.named(variant), 4, seed=1), 1):
        for ask in ur.analyse, ur.best_move, ur.Engine(selective=True).best_move:
            assert ask(state, depth, evaluator=fast) == ask(state, depth, evaluator=one_at_a_time)
        before = state.without_roll(), depth - 1
        assert ur.win_chance(*before, evaluator=fast) == ur.win_chance(*before, evaluator=one_at_a_time)


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_it_may_answer_with_any_form_of_array(form):
    awkward = ur.batched_evaluator(lambda keys: form(scrambled(keys)))
    assert ur.analyse(STATE, 2, evaluator=awkward) == ur.analyse(STATE, 2, evaluator=one_at_a_time)


def test_depth_5_takes_a_few_calls_with_each_unfinished_position_once():
    for state in decisions(ur.Variant(), 20, seed=2):
        calls = []
        ur.best_move(
            state, 5, evaluator=ur.batched_evaluator(lambda keys, calls=calls: calls.append(keys) or scrambled(keys))
        )
        keys = np.concatenate(calls)
        assert len(calls) <= 8 and len(np.unique(keys)) == len(keys)
        assert (Batch("finkel").winners(keys) < 0).all() and not (keys >> np.uint64(61)).any()


def test_a_search_too_large_for_the_cache_goes_in_parts():
    state, sizes = ur.State("finkel,dice=d6", light=[1, 3, 6, 9], dark=[2, 4, 7], roll=1), []
    batch, engine = Batch(state.variant), ur.Engine(prune=False)
    found = engine.analyse(state, 6, evaluator=counting(sizes, lambda keys: batch.evaluate(keys, evaluator="classic")))
    assert sum(sizes) > 2**18 and max(sizes) <= 2**15
    assert dict(found) == pytest.approx(dict(ur.analyse(state, 6, evaluator="classic")), abs=1e-6)


def test_a_deep_search_agrees():
    state = ur.State("finkel,pieces=2", light=[3, 6], dark=[5, 9], roll=1)
    assert ur.analyse(state, 9, evaluator=ur.batched_evaluator(scrambled)) == ur.analyse(
        state, 9, evaluator=one_at_a_time
    )


def test_time_limits_and_ctrl_c_stop_it_and_spoil_nothing():
    engine = ur.Engine(ur.batched_evaluator(scrambled))
    choices = engine.analyse(STATE, seconds=0.02)
    assert choices == engine.analyse(STATE, engine.stats.depth)
    with pytest.raises(KeyboardInterrupt), ctrl_c_once_busy():
        engine.best_move(STATE, 30)
    assert engine.analyse(STATE, 3) == ur.analyse(STATE, 3, evaluator=one_at_a_time)


def test_it_may_learn_between_searches_and_spoil_its_argument():
    opinion = [0.25]
    engine = ur.Engine(ur.batched_evaluator(lambda keys: keys.fill(0) or np.full(len(keys), opinion[0])))
    for opinion[0] in 0.25, 0.6:
        assert engine.analyse(STATE, 3) == ur.analyse(STATE, 3, evaluator=lambda state: opinion[0])


def test_it_serves_agents_matches_reviews_and_batches():
    fast, states = ur.batched_evaluator(scrambled), decisions(ur.Variant("quick"), 50, seed=3)
    agents = [pickle.loads(pickle.dumps(ur.agent(evaluator=given, depth=2))) for given in (fast, one_at_a_time)]
    assert agents[0].name == "scrambled:2"
    [game], [same] = (ur.match(agent, "greedy", "quick", games=1, seed=1, records=True).records for agent in agents)
    assert game.plies == same.plies
    assert ur.review(game, evaluator=fast, depth=2).plies == ur.review(game, evaluator=one_at_a_time, depth=2).plies
    keys, sizes = [state.without_roll().key for state in states], []
    found = Batch("quick").evaluate(keys, 1, evaluator=counting(sizes))
    assert found.tolist() == Batch("quick").evaluate(keys, 1, evaluator=one_at_a_time).tolist() and len(sizes) == 1


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda keys: 0.5, r"shape \(\).* starts with 'finkel "),
        (lambda keys: scrambled(keys)[:, None], r"float64 of shape \(\d+, 1\)"),
        (lambda keys: None, "gave None"),
        (lambda keys: [[0.5], 0.5], "a chance for each key"),
        (lambda keys: ["0.5"] * len(keys), "a chance for each key"),
        (lambda keys: np.where(keys == keys[-1], np.nan, 0.5), "gave nan for 'finkel "),
        (lambda keys: np.full(len(keys), 1.5), "gave 1.5 for 'finkel "),
    ],
)
def test_a_wrong_answer_names_the_position(answer, cause):
    with pytest.raises(ur.UrError, match=cause):
        ur.best_move(STATE, 2, evaluator=ur.batched_evaluator(answer))


@pytest.mark.parametrize(
    "agent", [ur.agent("greedy"), ur.batched(scrambled), lambda state: ur.PASS, lambda state: state.legal_moves()[0]]
)
def test_an_agent_is_no_evaluator(agent):
    with pytest.raises(ur.UrError, match="an agent, which chooses moves, cannot serve as an evaluator"):
        ur.best_move(STATE, 2, evaluator=agent)


@pytest.mark.parametrize("given", [None, "net", ur.Classic(), ur.Classic, ur.batched_evaluator(scrambled)])
def test_it_is_made_from_a_function(given):
    with pytest.raises(ur.UrError, match="a function from an array of keys"):
        ur.batched_evaluator(given)


@pytest.mark.parametrize("score", [-3, 1.5, np.float32(40), float("nan")])
def test_a_score_is_told_to_use_a_logistic(score):
    for evaluator in (lambda state: score), ur.batched_evaluator(lambda keys: np.full(len(keys), score)):
        with pytest.raises(ur.UrError, match="from 0 to 1") as refusal:
            ur.win_chance(ur.State(), 1, evaluator=evaluator)
        assert ("logistic" in str(refusal.value)) == (not np.isnan(score))
