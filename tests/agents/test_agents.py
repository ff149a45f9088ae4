import itertools
import pickle
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from match_bots import race, rearmost

import ur
from ur.agents import LEVELS, NAMES, Streak, rungs
from ur.agents.loading import agent_named, evaluator_named
from ur.agents.names import parse

PLAYERS = ["random", "first", "last", "greedy", "easy", "normal", "hard", "expert", "classic:1"]
VARIANTS = [*ur.Variant.presets(), ur.Variant(path="murray", pieces=3)]


def states_of_a_game(variant, seed=1, plies=150):
    dice, state, mover = ur.Dice(variant, seed=seed), ur.State(variant), ur.agent("random", seed=seed)
    for _ in range(plies):
        if state.winner is None:
            state = state.with_roll(dice.roll())
            yield state
            state = state.play(mover(state))


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
@pytest.mark.parametrize("name", PLAYERS)
def test_an_agent_and_its_compiled_player_make_the_same_legal_moves(name, variant):
    agent = ur.agent(name, seed=3)
    player = agent.player(variant)
    for state in states_of_a_game(variant, plies=60):
        assert agent(state) == player.move(state) in state.legal_moves()


@pytest.mark.parametrize("name", NAMES)
def test_an_agent_says_whether_its_seed_matters(name):
    states = list(states_of_a_game("finkel"))
    one, other = (list(map(ur.agent(name, seed=seed), states)) for seed in (1, 2))
    assert ur.agent(name).chooses_at_random == (one != other)


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_the_simple_agents_follow_their_rules(variant):
    for state in states_of_a_game(variant):
        moves = state.legal_moves()
        assert ur.agent("first")(state) == moves[0]
        assert ur.agent("last")(state) == moves[-1]
        wanted = [m for m in moves if m.capture] or [m for m in moves if m.dst in variant.rosettes] or moves
        assert ur.agent("greedy")(state) == wanted[-1]


@pytest.mark.parametrize(
    ("name", "evaluator", "depth"),
    [("normal", "classic", 2), ("hard", "classic", 5), ("expert", None, 5), (" Classic : 3 ", "classic", 3)],
)
def test_a_level_is_a_search(name, evaluator, depth):
    for state in states_of_a_game("finkel"):
        assert ur.agent(name)(state) == ur.best_move(state, depth, evaluator=evaluator)


def test_an_agent_searches_with_a_users_evaluator():
    agent = pickle.loads(pickle.dumps(ur.agent(evaluator=race, depth=np.int8(2))))
    player = agent.player(ur.Variant())
    assert agent.name == "race:2"
    for state in states_of_a_game("finkel", plies=40):
        assert agent(state) == player.move(state) == ur.best_move(state, 2, evaluator=race)


def test_random_picks_evenly():
    agent, state = ur.agent("random", seed=1), ur.State(light=[2, 5, 9, 12], roll=1)
    counts = Counter(agent(state) for _ in range(5000))
    assert set(counts) == set(state.legal_moves())
    assert all(abs(count - 1000) < 100 for count in counts.values())


@pytest.mark.parametrize("name", ["random", "easy"])
def test_a_seed_fixes_the_choices_and_a_copy_carries_on(name):
    states = list(states_of_a_game("finkel"))
    agent = ur.agent(name, seed=1)
    first = [agent(state) for state in states]
    assert first == list(map(ur.agent(name, seed=1), states)) != list(map(ur.agent(name, seed=2), states))
    copy = pickle.loads(pickle.dumps(agent))
    assert list(map(copy, states)) == list(map(agent, states)) != first


def test_a_functions_move_is_checked():
    state = ur.State(roll=2)
    assert ur.agent(rearmost)(state) == ur.Move(0, 2)
    for wrong in (ur.PASS, ur.Move(0, 3), 0, None):
        with pytest.raises(ur.IllegalMoveError):
            ur.agent(lambda state, wrong=wrong: wrong)(state)


@pytest.mark.parametrize("name", ["random", "hard"])
@pytest.mark.parametrize("state", [ur.State(), ur.State(light_home=7), "finkel", None])
def test_an_agent_needs_a_move_to_make(name, state):
    with pytest.raises(ur.UrError):
        ur.agent(name)(state)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"name": "wizard"}, "unknown agent 'wizard': choose from random"),
        ({"name": "hard:3"}, "unknown agent"),
        ({"name": "classic:0"}, "depth must be from 1"),
        ({"name": "classic:x"}, "whole number"),
        ({"name": "hard", "depth": 3}, "not both"),
        ({"name": 3}, "a name or a function"),
        ({"name": ur.Classic()}, "evaluator="),
        ({"name": "easy", "seed": 1.5}, "seed must be"),
        ({"evaluator": "wizard"}, "unknown evaluator"),
    ],
)
def test_a_bad_agent_is_refused(arguments, message):
    with pytest.raises(ur.UrError, match=message):
        ur.agent(**arguments)


def test_the_top_rung_repeats_and_every_rung_can_play_custom_rules():
    variant = ur.Variant(path="murray", pieces=2)
    names = rungs(variant)
    assert names == ("easy", "normal", "classic:3", "hard", "expert")
    assert rungs(ur.Variant()) == ur.LADDER
    assert [Streak(variant, wins).rival for wins in range(len(names) + 2)] == [*names, names[-1], names[-1]]
    assert {ur.agent(rung)(ur.State(variant, roll=1)) for rung in names} == {ur.Move(0, 1)}


def test_commands_take_import_paths():
    state = ur.State(light=[3, 5], dark=[7], roll=2)
    for text in ("match_bots:rearmost", "match_bots.rearmost", "FIRST"):
        assert agent_named(text)(state) == rearmost(state)
    for text in ("match_bots:race:2", "match_bots.race:2"):
        assert agent_named(text)(state) == ur.best_move(state, 2, evaluator=race) != rearmost(state)
    weights = Path(ur.__file__).parent / "evaluation" / "weights" / "finkel.urnet"
    assert agent_named(f"{weights}:1")(state) == ur.agent("net:1")(state)
    assert agent_named(str(weights))(state) == ur.agent("expert")(state)
    assert agent_named("Classic:3").name == "classic:3"
    with pytest.raises(ur.UrError, match="cannot import no_such_bot:choose"):
        agent_named("no_such_bot:choose")


def test_under_house_rules_perfect_needs_a_table_and_then_plays_by_it(tmp_path, monkeypatch):
    monkeypatch.setenv("UR_CACHE_DIR", str(tmp_path))
    variant, perfect = ur.Variant(pieces=2, dice="d4"), ur.agent("perfect")
    with pytest.raises(ur.NotSolvedError):
        perfect(ur.State(variant, roll=1))
    with pytest.raises(ur.NotSolvedError):
        ur.match("perfect", "random", variant)
    solution = ur.solve(variant)
    player = perfect.player(variant)
    for state in states_of_a_game(variant):
        assert perfect(state) == player.move(state) == solution.best_move(state)


@pytest.mark.parametrize("variant", ur.Variant.presets(), ids=str)
@pytest.mark.parametrize(("stronger", "weaker"), [("easy", "random"), ("normal", "easy")])
def test_the_first_levels_are_well_apart(stronger, weaker, variant):
    assert ur.match(stronger, weaker, variant, games=3000, seed=1, solution=False).interval.low > 0.6


def test_each_rung_loses_less_than_the_one_below():
    assert tuple(rung for rung in ur.LADDER if rung in LEVELS) == LEVELS
    regrets = [ur.regret(name, "quick", decisions=6000) for name in ("random", *ur.LADDER[:-2])]
    for below, above in itertools.pairwise(regrets):
        assert above.interval.high < below.interval.low


@pytest.mark.parametrize("name", ["hard", "level:3", "classic:3", "net@0.5s"])
def test_an_agents_name_as_an_evaluator_is_called_one(name):
    with pytest.raises(ur.UrError, match="an agent, which chooses moves"):
        ur.agent(evaluator=evaluator_named(name))


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (" Level : 3 ", (0, "level:3", None, False, None)),
        ("Best-Response: best-response:NET:4s@2s", (2, "net", 4, True, 2)),
        ("random:Choose", (0, "random:Choose", None, False, None)),
        (r"C:\me@home\My.urnet:3@5ms", (0, r"C:\me@home\My.urnet", 3, False, 0.005)),
    ],
)
def test_a_name_is_taken_apart(text, parts):
    assert parse(text, allow_own=True)[1:] == parts


def test_a_solution_serves_as_an_agent():
    solution = ur.solve("finkel,pieces=2", cache=False)
    result = ur.match(solution, "easy", solution.variant, games=20, seed=1, solution=solution)
    assert result.names == ("perfect", "easy") and result.loss[0] == 0 < result.loss[1]
    with pytest.raises(ur.UrError, match="pieces=2"):
        ur.match(solution, "easy", "quick")
