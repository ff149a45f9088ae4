"""Who judges, row by row."""

import pytest
from click.testing import CliRunner

import ur
from ur.cli import main
from ur.evaluation.kept import keep
from ur.search.judging import for_play, for_puzzles, for_study
from ur.solver import _solve, on_demand
from ur.solver.on_demand import Wait
from ur.support import memory

SMALL = ur.Variant("finkel,pieces=2,safe_rosettes=no")
ENDLESS = ur.Variant("masters,pieces=3,dice=0-1")

pytestmark = pytest.mark.usefixtures("cache")


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("UR_DATA_DIR", str(tmp_path / "data"))


def judges(variant):
    return for_study(variant), for_play(variant)


def test_where_a_net_ships_only_a_study_takes_the_solution():
    assert judges(ur.Variant()) == (None, None) and for_puzzles(ur.Variant()) is None
    study, play = judges(ur.Variant(pieces=2))
    assert isinstance(study, ur.Solution) and play is None


def test_an_opponent_waits_seconds_for_a_solve_and_a_hint_does_not(monkeypatch):
    monkeypatch.setattr(on_demand, "wait_for", lambda variant: Wait.SECONDS)
    assert for_study(SMALL) is None
    assert for_play(SMALL).path == for_puzzles(SMALL).path == for_study(SMALL).path


@pytest.mark.parametrize("obstacle", ["size", "memory"])
def test_without_a_solve_it_is_a_cached_solution_then_a_kept_net_then_classic(monkeypatch, obstacle):
    solution = ur.solve(SMALL, cache=False)
    taught, untaught = (ur.train(SMALL, decisions=2000, solution=given, margins=False) for given in (solution, False))
    with monkeypatch.context() as patch:
        patch.setattr(on_demand, "wait_for", lambda variant: Wait.MINUTES if obstacle == "size" else Wait.MOMENT)
        patch.setattr(memory, "available", lambda: 1000)
        for net in None, untaught:
            if net:
                keep(net)
            assert judges(SMALL) == (net, net)
            with pytest.raises(ur.UrError, match=f"run `ur solve {SMALL}`"):
                for_puzzles(SMALL)
        with pytest.warns(UserWarning, match="replaces"):
            keep(taught)
        assert for_puzzles(SMALL) == taught
        state = ur.State(SMALL, light=[6], dark=[7], roll=1)
        assert ur.explain(state).method == "net at depth 5 (estimates)"
        hint = CliRunner().invoke(main, ["play", "--start", state.notation(), "--hints"]).output
        assert f"{ur.analyse(state, evaluator=taught)[0].win_chance:.2%}" in hint
    path = ur.solve(SMALL).path
    monkeypatch.setattr(on_demand, "wait_for", lambda variant: Wait.MINUTES)
    assert [judge.path for judge in judges(SMALL)] == [path, path]


def test_an_opponent_plays_by_the_same_table_whatever_is_cached():
    ur.solve(SMALL, precision="double")
    assert for_play(SMALL).precision == "single"


def test_endless_rules_are_searched_and_nobody_is_told_to_solve_them():
    assert judges(ENDLESS) == (None, None)
    assert "may never end" in ur.review(ur.Game(ENDLESS)).advice


def test_a_solution_that_cannot_be_cached_is_worked_out_once(cache, monkeypatch):
    cache.write_text("not a folder")
    with pytest.warns(RuntimeWarning, match="cannot be cached"):
        first = for_play(SMALL)
    monkeypatch.delattr(_solve, "PendingTable")
    assert judges(SMALL) == (first, first)
