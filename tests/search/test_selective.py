import json
import pickle
import random

import pytest
from click.testing import CliRunner
from match_bots import race
from reference import decisions, random_variant

import ur
from ur.agents.loading import agent_named
from ur.cli import main
from ur.learning import Batch, action_of

STATES = decisions(ur.Variant.named("quick"), 60, seed=1)


@pytest.mark.parametrize("evaluator", ["net", "classic"])
def test_the_answer_repeats_whatever_was_searched_before(evaluator):
    fresh = [ur.Engine(evaluator, table_mb=0).best_move(state, 5, selective=True) for state in STATES]
    used, nodes = ur.Engine(evaluator, selective=True), {True: 0, False: 0}
    for state, move in zip(STATES, fresh, strict=True):
        for selective in nodes:
            used.clear()
            used.best_move(state, 5, selective=selective, evaluator="classic")
            nodes[selective] += used.stats.nodes
        assert used.analyse(state, 5) == ur.analyse(state, 5, evaluator=evaluator)
        assert used.win_chance(state, 4) == ur.win_chance(state, 4, evaluator=evaluator)
        assert used.best_move(state, 5) == move
    assert nodes[True] < nodes[False] / 2


def test_it_plays_far_better_than_depth_1_and_close_to_the_exact_search():
    for evaluator in "net", "classic":
        shallow, exact, selective = (ur.regret(f"{evaluator}:{depth}", "quick").loss for depth in (1, 3, "3s"))
        assert selective < exact + (shallow - exact) / 4


@pytest.mark.parametrize("position", ["finkel 12+4/9,13+5 light 1", "finkel 9,10,12,13,14/7+6 light 1"])
def test_more_depth_or_time_brings_back_a_dropped_move(position):
    state = ur.State.parse(position)
    moves = [str(ur.best_move(state, depth, selective=True)) for depth in range(5, 15)]
    assert moves[0] != "0-1" and set(moves[2:]) == {"0-1"}
    assert str(ur.best_move(state, 12, seconds=1e6, selective=True)) == "0-1"


def test_with_classic_it_goes_on_gaining_from_depth():
    names = "classic:5s", "classic:9s", "classic:7"
    five, nine, full = (ur.regret(name, "quick", decisions=1000, seed=1).loss for name in names)
    assert nine < min(0.75 * five, full)


def test_every_way_of_asking_gives_the_same_move():
    moves = [ur.best_move(state, 4, evaluator="classic", selective=True) for state in STATES]
    agents = ur.agent(" Classic:4S"), ur.agent("classic:4", selective=True), agent_named("classic:4s")
    for agent in *agents, pickle.loads(pickle.dumps(ur.agent(evaluator="classic", depth=4, selective=True))):
        assert (agent.name, list(map(agent, STATES))) == ("classic:4s", moves)
    engine = pickle.loads(pickle.dumps(ur.Engine("classic", selective=True)))
    assert [engine.best_move(state, 4) for state in STATES] == moves
    actions = Batch("quick").best_actions([state.key for state in STATES], 4, evaluator="classic", selective=True)
    assert actions.tolist() == [action_of(move, "quick") for move in moves]
    result = CliRunner().invoke(main, f"best {STATES[0].notation()} -d 4 -e classic --selective --json")
    assert json.loads(result.stdout)["best"] == str(moves[0])


def test_it_takes_any_rules_any_evaluator_and_a_time():
    rng = random.Random(1)
    for _ in range(10):
        for state in decisions(random_variant(rng, pieces=3), 2, seed=1):
            assert ur.best_move(state, 3, evaluator=race, selective=True) in state.legal_moves()
            assert ur.best_move(state, 4, seconds=1e6, selective=True) == ur.best_move(state, 4, selective=True)
    clear_cut = ur.State(light=[2, 6], dark=[7], roll=1)
    assert ur.best_move(clear_cut, seconds=1e6, selective=True).capture  # It stops once one move is left.
    assert ur.best_move(STATES[0], evaluator=ur.solve("quick"), selective=True) == ur.solve("quick").best_move(
        STATES[0]
    )


def test_its_rows_follow_the_others_and_are_sampled():
    rows = ur.compare_depths("quick", [3], evaluators=["classic"], selective=True, exact=True, decisions=200, games=0)
    assert [(row.selective, row.method) for row in rows] == [(False, "exact"), (True, "sampled")]
    assert rows[1].nodes < rows[0].nodes / 2


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ur.agent("greedy", selective=True), "does not search"),
        (lambda: ur.agent("net:s"), "must be a whole number"),
        (lambda: ur.best_move(STATES[0], selective="no"), "True or False"),
    ],
)
def test_bad_requests(call, cause):
    with pytest.raises(ur.UrError, match=cause):
        call()
