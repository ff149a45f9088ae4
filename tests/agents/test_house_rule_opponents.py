"""`expert` and the levels under rules for which no net ships."""

import itertools
import pickle
import shutil

import pytest
from click.testing import CliRunner
from reference import random_states

import ur
from ur.agents import NUMBERED_LEVELS, rungs
from ur.cli import main
from ur.evaluation.kept import keep
from ur.solver import on_demand

SMALL = ur.Variant("quick,safe_rosettes=no")
LARGE = ur.Variant("masters,safe_rosettes=yes")

pytestmark = [pytest.mark.usefixtures("cache"), pytest.mark.filterwarnings("error::UserWarning")]


def decisions(variant):
    return [state for state in random_states(variant, 2, seed=1) if state.roll and len(state.legal_moves()) > 1]


def test_the_levels_and_the_ladder_rise_to_perfect_play():
    perfect = ur.solve(SMALL).win_chance(ur.State(SMALL))
    for names in NUMBERED_LEVELS[::3], rungs(SMALL)[2:]:
        chances = [ur.forecast(name, "perfect", SMALL).win_chance for name in names]
        assert all(lower < higher for lower, higher in itertools.pairwise(chances))
        assert chances[-1] == pytest.approx(perfect, abs=5e-5)


def test_a_first_match_is_like_the_next():
    first, second = (ur.match("level:5", "expert", SMALL, games=20, seed=1) for _ in range(2))
    assert first == second and first.loss[1] == 0 and not first.caveats


def test_a_search_with_no_name_starts_no_solve(cache):
    state = decisions(SMALL)[0]
    assert ur.best_move(state) == ur.agent()(state) == ur.agent("hard")(state) and not cache.exists()


@pytest.mark.parametrize("name", ["level:5", "expert"])
def test_pickles_hold_no_table_and_an_environment_solves_before_any_step(cache, name):
    env = ur.learning.gym_env(SMALL, ur.agent(name))
    assert ur.solver.cached(SMALL)
    saved = pickle.dumps(env)
    assert b"Solution" not in saved
    shutil.rmtree(cache, ignore_errors=True)
    pickle.loads(saved)
    assert ur.solver.cached(SMALL)


@pytest.mark.parametrize("variant", [LARGE, ur.Variant("masters,pieces=3,dice=0-1")], ids=str)
@pytest.mark.parametrize("name", ["expert", "level:10"])
def test_with_only_classic_the_top_plays_as_hard_does_and_says_so_once(variant, name):
    agent, hard, states = ur.agent(name), ur.agent("hard"), decisions(variant)[:40]
    with pytest.warns(UserWarning, match="only classic") as caught:
        assert list(map(agent, states)) == list(map(hard, states))
    assert len(caught) == 1


def test_larger_rules_say_whether_a_kept_net_or_a_cached_solution_played(monkeypatch, tmp_path):
    monkeypatch.setenv("UR_DATA_DIR", str(tmp_path))
    monkeypatch.setattr(on_demand, "wait_for", lambda variant: on_demand.Wait.MINUTES)
    keep(net := ur.train(SMALL, decisions=2000, solution=False, margins=False))
    with pytest.warns(UserWarning, match="net that you kept"):
        by_net = ur.match("expert", ur.agent(evaluator=net), SMALL, games=4, seed=1)
    ur.solve(SMALL)
    with pytest.warns(UserWarning, match="cached solution"):
        solved = ur.match("expert", "perfect", SMALL, games=4, seed=1)
    assert by_net.distinct_games == solved.distinct_games == 2  # Each chose as its rival did.
    assert "net that you kept" in str(by_net) and "cached solution" in str(solved)


@pytest.mark.parametrize(
    "command",
    [
        "match expert first -n 2",
        "match level:3 first -n 2 --json",
        "tournament first expert -n 2",
        "forecast first expert --no-loss",
        "forecast first expert --no-loss --json",
        "play -l expert",
    ],
)
def test_commands_show_the_solve_or_say_what_they_do_without(command, monkeypatch):
    def run(variant):
        result = CliRunner().invoke(main, [*command.split(), "-v", variant], catch_exceptions=False)
        assert result.exit_code == 0
        return result

    variant = "finkel,pieces=2,capture_rolls=yes"
    with monkeypatch.context() as patch:
        patch.setattr(on_demand, "wait_for", lambda variant: on_demand.Wait.MINUTES)
        assert f"ur train {variant} --keep" in run(variant).output
        assert "classic" not in run("finkel,pieces=2").output
    result = run(variant)
    assert "Solving" in result.stderr and "classic" not in result.output


def test_under_endless_rules_the_advice_is_to_train_by_self_play():
    rules = "masters,pieces=3,dice=0-1"
    with pytest.warns(UserWarning, match=f"`ur train {rules} --self-play --keep`"):
        ur.agent("expert")(ur.State(rules, light=[2], roll=1))
