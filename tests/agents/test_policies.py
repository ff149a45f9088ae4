"""Batched policies and evaluators as agents, and agents with a time limit."""

import collections

import numpy as np
import pytest
from array_forms import FORMS
from click.testing import CliRunner
from match_bots import race, races, skewed

import ur
from ur.agents.loading import agent_named
from ur.cli import main
from ur.learning import Batch, gym_vector_env

BATCH = Batch("quick")
STATE = ur.State("quick", light=[2, 6], dark=[3], roll=1)


def test_probabilities_are_drawn_in_proportion_and_by_the_seed():
    policy = ur.batched(skewed, probabilities=True)
    assert policy.move_chances(np.array([STATE.key], np.uint64), STATE.variant)[0] == pytest.approx(
        [1 / 11, 3 / 11, 7 / 11, 0, 0, 0, 0]
    )
    one, twin = ur.agent(policy, seed=1), ur.agent(policy, seed=1)
    moves = [one(STATE).src for _ in range(2000)]
    assert moves[:50] == [twin(STATE).src for _ in range(50)]
    shares = {source: count / 2000 for source, count in collections.Counter(moves).items()}
    assert shares == pytest.approx({0: 1 / 11, 2: 3 / 11, 6: 7 / 11}, abs=0.035)


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_probabilities_may_come_in_any_form_of_array(form):
    policies = (ur.batched(policy, probabilities=True) for policy in (skewed, lambda keys: form(skewed(keys))))
    assert np.array_equal(*(BATCH.sample(200, agent=policy, seed=1) for policy in policies))


def test_a_match_of_probabilities_depends_on_its_seed_alone(monkeypatch):
    def play(**options):
        policy = ur.batched(skewed, probabilities=True)
        return ur.match(policy, policy, "quick", games=301, solution=False, **options)

    result = play(seed=1)
    assert result.rows() != play(seed=2).rows() and result.distinct_games == 301
    monkeypatch.setattr("ur.matches.runner.BATCH", 64)
    assert result.rows() == play(seed=1, workers=2).rows()


def test_even_chances_play_as_well_as_random():
    even = ur.batched(lambda keys: (masks := BATCH.masks(keys)) / masks.sum(1, keepdims=True), probabilities=True)
    result = ur.match(even, "random", "quick", games=8000, seed=1, solution=False)
    assert result.interval.low < 0.5 < result.interval.high


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda rows: 2 * rows, "sum to 1"),
        (lambda rows: np.full_like(rows, 1 / 16), "the legal ones are 0, 2, 6"),
        (lambda rows: rows + 0.005 * (np.arange(16) == 1), "1: 0.005"),
        (lambda rows: rows * np.nan, "nan"),
        (lambda rows: rows + np.eye(16)[2] - np.eye(16)[0], "from 0 to 1"),
        (lambda rows: rows[:, :7], "a row of 16 chances"),
        (lambda rows: rows.argmax(axis=1), "a row of 16 chances"),
    ],
)
def test_bad_chances_are_refused(spoil, message):
    with pytest.raises(ur.UrError, match=message):
        ur.batched(lambda keys: spoil(skewed(keys)), probabilities=True)(STATE)


def counting(sizes):
    return ur.batched(lambda keys: sizes.append(len(keys)) or BATCH.masks(keys).argmax(axis=1))


@pytest.mark.parametrize(("count", "max_plies"), [(5, 10_000), (3000, 7), (20_000, 10_000)])
def test_self_play_gives_a_batched_policy_many_games_at_once(count, max_plies):
    sizes = []
    together, singly = (BATCH.sample(count, agent=a, seed=1, max_plies=max_plies) for a in (counting(sizes), "first"))
    assert np.array_equal(together, singly)
    assert count < 100 or max(sizes) > 50


def test_the_vector_environment_gives_a_batched_opponent_every_pending_game():
    pytest.importorskip("gymnasium")
    sizes = []
    envs = [gym_vector_env("quick", 200, opponent) for opponent in (counting(sizes), "first")]
    infos = [env.reset(seed=1)[1] for env in envs]
    for _ in range(40):
        infos = [env.step(infos[1]["action_mask"].argmax(axis=1))[4] for env in envs]
        assert np.array_equal(infos[0]["key"], infos[1]["key"])
    assert max(sizes) > 100 and len(sizes) < 40 * 5


def test_a_batched_evaluator_serves_as_the_same_function_of_one_state_does():
    options = {"games": 6, "seed": 1, "records": True, "solution": False}
    together, singly = (ur.match(ur.agent(evaluator=e, depth=2), "easy", "quick", **options) for e in (races, race))
    assert [game.plies for game in together.records] == [game.plies for game in singly.records]
    reviews = [ur.review(singly.records[0], evaluator=evaluator, depth=2) for evaluator in (races, race)]
    assert [ply.choices for ply in reviews[0].plies] == [ply.choices for ply in reviews[1].plies]
    keys = BATCH.sample(40, seed=1)
    for method in BATCH.evaluate, BATCH.action_values, BATCH.best_actions:
        np.testing.assert_array_equal(method(keys, 2, evaluator=races), method(keys, 2, evaluator=race))
    assert agent_named("match_bots:races")(STATE) == ur.best_move(STATE, evaluator=races)
    command = "match match_bots:races:2 easy -v quick -n 6 --seed 1"
    assert f"races:2 {singly.wins}, easy {singly.losses}" in CliRunner().invoke(main, command).output


@pytest.mark.parametrize(
    "play",
    [
        lambda: ur.match(ur.Classic(), "easy"),
        lambda: ur.match(races, "easy"),
        lambda: ur.match(race, "easy", "quick"),
        lambda: ur.batched(races),
        lambda: ur.batched(lambda keys: np.full(len(keys), 0.5))(STATE),
    ],
)
def test_an_evaluator_as_an_agent_is_told_so(play):
    with pytest.raises(ur.UrError, match="is an evaluator"):
        play()


@pytest.mark.parametrize(
    ("text", "name", "seconds"),
    [
        (" Net @ 10 MS", "net@10ms", 0.01),
        ("classic@1.5s", "classic@1.5s", 1.5),
        ("classic:7s@500us", "classic:7s@0.5ms", 0.0005),
        ("hard@.2s", "classic:5@200ms", 0.2),
    ],
)
def test_a_name_gives_a_time_limit(text, name, seconds):
    for agent in ur.agent(text), agent_named(text), ur.agent(name):
        assert (agent.name, agent._seconds) == (name, seconds)
    assert agent_named("match_bots:race@3ms")._seconds == agent_named("match_bots:race:4@3ms")._seconds == 0.003


@pytest.mark.parametrize(
    ("text", "message"),
    [("net@10", "s, ms or us"), ("bot:f@1.5", "s, ms or us"), ("net@0ms", "above 0"), ("easy@1s", "does not search")],
)
def test_a_bad_time_limit_is_refused(text, message):
    for find in ur.agent, agent_named:
        with pytest.raises(ur.UrError, match=message):
            find(text)


def test_a_timed_agent_searches_until_its_time_is_up_and_the_match_says_that_it_will_not_repeat():
    timed = ur.agent(evaluator="classic", seconds=0.001)
    result = ur.match(timed, "easy", "quick", games=2, seed=1, solution=False)
    assert not result.repeatable and "will not repeat" in str(result)
    assert "will not repeat" not in str(ur.match("normal", "easy", "quick", games=2, seed=1))
    instant = ur.agent(evaluator="classic", seconds=1e-9)
    assert timed(STATE) in STATE.legal_moves() and instant(STATE) in STATE.legal_moves()
    printed = CliRunner().invoke(main, "tournament classic@50us easy last -v quick -n 2 --seed 1 --json")
    assert "will not repeat" in printed.stderr
