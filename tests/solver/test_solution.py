"""`ur.solve` and `Solution` as a user meets them."""

import pickle
import threading

import numpy as np
import pytest

import ur
from ur.solver import cached
from ur.support import memory

TWO = "finkel,pieces=2"
MIDDLE = ur.State(TWO, light=[2, 8], dark=[10, 14])


@pytest.fixture
def solution():
    return ur.solve(TWO, cache=False)


def test_a_solution_describes_itself(solution):
    assert (solution.variant, solution.size, solution.path) == (ur.Variant.named(TWO), 12_869, None)
    assert repr(solution) == "<ur.Solution of finkel,pieces=2: 12,869 positions>"


def test_sides_rolls_and_finished_games(solution):
    assert solution.win_chance(MIDDLE) == pytest.approx(0.362890, abs=2e-5)
    assert solution.win_chance(MIDDLE, side="dark") == 1 - solution.win_chance(MIDDLE)
    assert solution.analyse(MIDDLE, roll=np.int64(2)) == solution.analyse(MIDDLE.with_roll(2))
    assert solution.best_move(MIDDLE, roll=0) is ur.PASS
    for turn in ur.Side:
        won = ur.State(TWO, light_home=2, turn=turn)
        assert [solution.win_chance(won, side=side) for side in ur.Side] == [1, 0]
    with pytest.raises(ur.IllegalMoveError, match="over"):
        solution.best_move(won, roll=1)
    with pytest.raises(ur.IllegalMoveError, match="must roll"):
        solution.analyse(MIDDLE)


def test_other_rules_are_refused(solution):
    for ask in solution.win_chance, solution.best_move, solution.analyse:
        with pytest.raises(ur.UrError, match="cannot answer for quick"):
            ask(ur.State("quick", roll=2))


def test_the_engine_plays_perfectly_once_the_rules_are_solved(cache):
    state = MIDDLE.with_roll(2)
    with pytest.raises(ur.NotSolvedError, match=f"ur solve {TWO}"):
        ur.analyse(state, evaluator="perfect")
    assert not cache.exists()
    solution = ur.solve(TWO)
    for evaluator in "perfect", solution:
        assert ur.analyse(state, evaluator=evaluator) == solution.analyse(state)
        assert ur.Engine(evaluator).best_move(state) == solution.best_move(state)
        assert ur.win_chance(MIDDLE, evaluator=evaluator) == solution.win_chance(MIDDLE)


def test_closing_one_solution_leaves_the_others_open(cache):
    with ur.solve(TWO) as solution:
        chance = solution.win_chance(MIDDLE)
    with pytest.raises(ur.UrError, match="closed"):
        solution.win_chance(MIDDLE)
    cached(TWO).close()
    assert cached(TWO).win_chance(MIDDLE) == chance


def test_a_table_in_use_outlives_its_solution_and_its_file(solution, tmp_path):
    solution.save(tmp_path / "table")
    with ur.Solution.load(tmp_path / "table") as loaded:
        table = loaded.compiled_for(loaded.variant)
    (tmp_path / "table").unlink()
    assert table.win_chance(MIDDLE) == solution.win_chance(MIDDLE)


def test_pickles_carry_the_path_or_else_the_values(solution, cache):
    assert pickle.loads(pickle.dumps(solution)).win_chance(MIDDLE) == solution.win_chance(MIDDLE)
    stored = pickle.dumps(ur.solve(TWO))
    assert len(stored) < 1000
    assert pickle.loads(stored).win_chance(MIDDLE) == solution.win_chance(MIDDLE)


def test_a_pickle_notices_that_its_file_now_holds_other_rules(solution, tmp_path):
    solution.save(tmp_path / "table")
    stored = pickle.dumps(ur.Solution.load(tmp_path / "table"))
    ur.solve("finkel,pieces=1", cache=False).save(tmp_path / "table")
    with pytest.raises(ur.UrError, match="now holds"):
        pickle.loads(stored)


def test_progress_rises_to_one_on_the_callers_thread(capfd, solve_in_step):
    calls = []
    solve_in_step("quick", cache=False, progress=lambda done: calls.append((done, threading.current_thread())))
    fractions, threads = zip(*calls, strict=True)
    assert list(fractions) == sorted(fractions) and fractions[0] < fractions[-1] == 1
    assert set(threads) == {threading.current_thread()}
    assert capfd.readouterr() == ("", "")


def test_where_no_thread_can_start_the_caller_solves_reports_and_can_stop(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    def values(**options):
        return ur.solve("quick", cache=False, **options).verified_table().values

    expected, fractions = values(), []
    monkeypatch.setattr(threading.Thread, "start", refuse)
    monkeypatch.setattr("ur.solver.kernels.run._REPORT_SECONDS", 0)
    assert values(progress=fractions.append) == expected
    assert fractions == sorted(fractions) and any(0.2 < done < 0.8 for done in fractions)
    with pytest.raises(ZeroDivisionError):
        values(progress=lambda done: 1 / (done < 0.2))


def test_an_interrupt_stops_the_threads_and_leaves_no_file(cache, solve_in_step):
    def interrupt(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solve_in_step("blitz", threads=3, progress=interrupt)
    assert not list(cache.glob("*"))
    assert not [thread for thread in threading.enumerate() if thread.name == "ur-solver"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"threads": 0}, "threads"),
        ({"threads": 1.5}, "threads"),
        ({"precision": "half"}, "single, double"),
        ({"cache": "no"}, "True or False"),
        ({"progress": True}, "progress"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(ur.UrError, match=message):
        ur.solve(TWO, **arguments)


@pytest.mark.parametrize("path", [None, 3, "", "a\0b"])
def test_bad_paths(solution, path):
    for use in solution.save, ur.Solution.load:
        with pytest.raises(ur.UrError, match="path"):
            use(path)


def test_a_solve_that_cannot_fit_is_refused_before_it_allocates(monkeypatch):
    with pytest.raises(ur.UrError, match=r"needs [\d.,]+ TB of memory"):
        ur.solve("finkel,path=murray", cache=False)
    monkeypatch.setattr(memory, "available", lambda: 500_000_000)
    monkeypatch.setattr(memory, "allocate", lambda size: pytest.fail("it allocated"))
    with pytest.raises(ur.UrError, match=r"masters needs \d\.\d GB of memory, and only 500 MB"):
        ur.solve("masters", cache=False)
