import math
import pickle
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import interrupts
import numpy as np
import pytest
from match_bots import Quirk, Spy, brittle, cheat, is_rare, race, rearmost, split_into_games

import ur


@pytest.fixture(scope="module")
def quick():
    return ur.solve("quick")


def spied_match(first, second, variant="quick", **options):
    plies = []
    spies = Spy(first, plies), Spy(second, plies)
    return ur.match(*spies, variant, seed=5, **options), spies, split_into_games(plies)


def rolls(game, side):
    return [state.roll for _, state, _ in game if state.turn is side]


@pytest.mark.parametrize("variant", [*ur.Variant.presets(), "finkel,path=murray,pieces=2"], ids=str)
def test_the_games_are_legal_and_the_result_counts_them(variant):
    result, (first, second), games = spied_match("greedy", "random", variant, games=7)
    for number, game in enumerate(games):
        state = ur.State(variant)
        for spy, shown, move in game:
            assert shown.without_roll() == state
            assert spy is (first if (shown.turn is ur.LIGHT) == (number % 2 == 0) else second)
            state = shown.play(move)
    wins = sum(game[-1][0] is first for game in games)
    assert (result.games, result.wins, result.losses, result.cut_short) == (7, wins, 7 - wins, 0)
    assert (result.plies, result.win_rate) == (sum(map(len, games)), wins / 7)


def test_a_pair_shares_its_dice_whoever_plays():
    games = spied_match("first", "last", games=6)[2]
    others = spied_match("random", "normal", games=6)[2]
    for number, game in enumerate(games):
        for side in ur.Side:
            for twin in (games[number ^ 1], others[number]):
                shorter, longer = sorted([rolls(game, side), rolls(twin, side)], key=len)
                assert shorter == longer[: len(shorter)]
    assert len({tuple(rolls(game, side)[:15]) for game in games[::2] for side in ur.Side}) == 6


def test_the_dice_have_their_odds():
    seen = [state.roll for game in spied_match("last", "last", games=600)[2][::2] for _, state, _ in game]
    assert np.bincount(seen) / len(seen) == pytest.approx(ur.Variant().roll_chances, abs=0.012)


def test_a_seed_keeps_its_games():
    result = ur.match("random", "greedy", games=1000, seed=1, solution=False)
    assert (result.wins, result.plies) == (57, 126659)


@pytest.mark.parametrize(
    ("name", "function"),
    [("first", rearmost), ("classic:3", lambda state: ur.best_move(state, 3, evaluator="classic"))],
)
def test_a_built_in_agent_plays_the_games_of_the_same_function(name, function, quick):
    compiled, called = (ur.match(agent, "easy", "quick", games=40, seed=2) for agent in (name, function))
    assert (compiled.wins, compiled.plies, compiled.loss) == (called.wins, called.plies, called.loss)


@pytest.mark.parametrize("max_plies", [70, 10_000])
def test_random_games_are_the_same_with_and_without_a_referee(quick, max_plies):
    fast, scored = (
        ur.match("random", "random", "quick", games=1001, seed=3, solution=solution, max_plies=max_plies)
        for solution in (False, quick)
    )
    assert (fast.wins, fast.losses, fast.plies) == (scored.wins, scored.losses, scored.plies)
    assert fast.loss == (None, None) != scored.loss
    assert fast.adjusted_win_rate is None


@pytest.mark.parametrize("sprt", [None, (0, 30)])
def test_workers_change_nothing(quick, sprt):
    def play(**options):
        return ur.match("easy", "greedy", "quick", games=3001, seed=np.int64(4), sprt=sprt, **options)

    with ThreadPoolExecutor(3) as threads:
        assert play(workers=1) == play(workers=2) == play(workers=7) == play(executor=threads)


def test_seeds_matter_and_a_fresh_one_is_reported():
    def play(agent="random", seed=None):
        return ur.match(agent, "random", games=200, seed=seed, solution=False)

    fresh = play()
    assert fresh == play(seed=fresh.seed) != play()
    assert play(ur.agent("random", seed=1), 1) == play(ur.agent("random", seed=1), 1)
    assert len({play(seed=1).plies, play(seed=2).plies, play(ur.agent("random", seed=1), 1).plies}) == 3


def test_a_match_runs_in_other_processes(quick):
    agents = rearmost, ur.agent(evaluator=race, depth=1)
    with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as processes:
        remote = ur.match(*agents, "quick", games=60, seed=1, executor=processes)
        with pytest.raises(ur.MatchError, match="Quirk: out of ideas"):
            ur.match(brittle, "easy", "quick", seed=1, executor=processes, workers=2)
        with pytest.raises(ur.UrError, match="<lambda> cannot be sent to another process"):
            ur.match(lambda state: rearmost(state), "easy", executor=processes)
    assert remote == ur.match(*agents, "quick", games=60, seed=1)


def test_a_match_runs_on_a_dask_cluster(quick):
    distributed = pytest.importorskip("dask.distributed")
    cluster = distributed.LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None)
    with cluster, distributed.Client(cluster) as client:
        remote = ur.match("normal", "easy", "quick", games=400, seed=1, executor=client.get_executor(), workers=2)
        with pytest.raises(ur.UrError, match=r"get_executor\(\)"):
            ur.match("normal", "easy", executor=client)
    assert remote == ur.match("normal", "easy", "quick", games=400, seed=1)
    assert remote.loss[0] < remote.loss[1]


def test_loss_and_the_adjusted_win_rate_follow_their_definitions(quick):
    result, spies, games = spied_match("easy", "greedy", games=30, solution=quick)
    losses, luckless = {spy: [] for spy in spies}, []
    for game in games:
        luck = 0
        for spy, state, move in game:
            values = dict(quick.analyse(state))
            if len(values) > 1:
                losses[spy].append(max(values.values()) - values[move])
            luck += (quick.win_chance(state) - quick.win_chance(state.without_roll())) * (1 if spy is spies[0] else -1)
        luckless.append((game[-1][0] is spies[0]) - luck)
    assert result.loss == pytest.approx([np.mean(losses[spy]) for spy in spies])
    assert result.adjusted_win_rate == pytest.approx(np.mean(luckless), abs=1e-4)
    margin = 2.1448 * np.reshape(luckless, (15, 2)).mean(axis=1).std(ddof=1) / math.sqrt(15)
    assert margin < result.adjusted_interval.high - result.adjusted_win_rate < 2.5 * margin


def test_both_intervals_cover_the_true_win_rate_and_the_adjusted_one_is_far_narrower(quick):
    truth = ur.match("classic:1", "perfect", "quick", games=16_000, seed=-1).adjusted_win_rate
    results = [ur.match("classic:1", "perfect", "quick", games=60, seed=seed, workers=1) for seed in range(300)]
    plain, adjusted = [result.interval for result in results], [result.adjusted_interval for result in results]
    assert 0.915 < np.mean([low <= truth <= high for low, high in plain]) < 0.985
    assert np.mean([low <= truth <= high for low, high in adjusted]) > 0.94
    assert np.mean(np.diff(adjusted)) < np.mean(np.diff(plain)) / 4


@pytest.mark.parametrize("games", [8, 40])
def test_the_adjusted_interval_covers_for_an_agent_that_seldom_errs(quick, games):
    def play(games, seed):
        return ur.match("net:1", "perfect", "quick", games=games, seed=seed, workers=1)

    truth = play(6000, -1).adjusted_win_rate
    intervals = [play(games, seed).adjusted_interval for seed in range(100)]
    assert all(low < high for low, high in intervals)
    assert sum(low <= truth <= high for low, high in intervals) >= 93


@pytest.mark.skipif(sys.platform == "win32", reason="Windows times moves by the wall")
def test_built_in_agents_are_timed_by_the_processor_and_a_function_by_the_wall(monkeypatch):
    monkeypatch.setattr(time, "thread_time", lambda: 0.0)  # As if other programs had the core all the while.
    assert ur.match("normal", "easy", games=4, solution=False).seconds_per_move == (0, 0)
    assert min(ur.match("normal", rearmost, games=4, solution=False).seconds_per_move) > 0


def test_an_agent_against_itself_splits_every_pair(quick):
    result = ur.match("normal", "normal", "quick", games=200, seed=1)
    assert (result.wins, result.elo, result.adjusted_win_rate) == (100, 0, pytest.approx(0.5))
    assert 0.48 < result.adjusted_interval.low < 0.4999 < 0.5001 < result.adjusted_interval.high < 0.52
    assert 0.48 < result.interval.low < 0.5 < result.interval.high < 0.52


def test_a_clean_sweep_has_an_open_elo_interval():
    result = ur.match("last", "first", games=20, seed=1, solution=False)
    assert (result.wins, result.elo, result.elo_interval.high) == (20, math.inf, math.inf)
    assert 0.7 < result.interval.low < 0.8


def test_a_sequential_test_stops_early():
    def play(first, second, games=10**9, sprt=(0, 20)):
        return ur.match(first, second, games=games, seed=1, sprt=sprt, solution=False)

    stronger, weaker = play("normal", "easy"), play("easy", "normal")
    assert (stronger.verdict, weaker.verdict) == ("H1", "H0")
    assert stronger.games < 1000
    assert stronger.wins == play("normal", "easy", stronger.games, None).wins
    unsettled = play("normal", "easy", stronger.games - 2)
    assert (unsettled.verdict, unsettled.games) == (None, stronger.games - 2)


def test_long_games_are_cut_short_and_reported():
    result = ur.match("first", "first", "finkel,path=murray", games=4, seed=1, max_plies=500)
    assert (result.cut_short, result.wins, result.losses, result.plies, result.win_rate) == (4, 0, 0, 2000, 0.5)
    assert "Cut short, and scored as half a win: 4" in str(result)


@pytest.mark.parametrize(("agent", "cause"), [(brittle, Quirk), (cheat, ur.IllegalMoveError)])
@pytest.mark.parametrize("workers", [1, 3])
def test_a_failing_agent_ends_the_match_with_the_position_and_the_games_so_far(agent, cause, workers):
    with pytest.raises(ur.MatchError, match=f"{agent.__name__} failed in game") as caught:
        ur.match("easy", agent, "quick", games=10**6, seed=1, workers=workers)
    error = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(caught.value.__cause__, cause)
    assert is_rare(error.state)
    assert error.state.notation() in str(error)
    before = ur.match("easy", "last", "quick", games=error.result.games, seed=1)
    assert (error.result.wins, error.result.plies) == (before.wins, before.plies)


@pytest.mark.parametrize("agent", [lambda state: None, ur.agent(evaluator=lambda state: 2, depth=1)])
def test_a_failure_in_the_first_game_leaves_an_empty_result(agent):
    with pytest.raises(ur.MatchError, match="failed in game 1") as caught:
        ur.match(agent, "easy", seed=1)
    assert caught.value.result.games == 0
    assert "in 0 games" in str(caught.value.result)


def test_a_users_function_stays_on_the_callers_thread_and_progress_reaches_one():
    threads, fractions = set(), []

    def agent(state):
        threads.add(threading.get_ident())
        return rearmost(state)

    ur.match(agent, "easy", "quick", games=50, progress=fractions.append)
    assert threads == {threading.get_ident()}
    assert fractions == sorted(fractions)
    assert fractions[0] < fractions[-1] == 1


@pytest.mark.parametrize(
    "call",
    [
        "match('classic:20', 'easy', workers=1)",
        "match('classic:20', 'easy', workers=2)",
        "match('first', 'first', 'finkel,path=murray', games=10**9, max_plies=10**9, workers=2)",
    ],
)
def test_ctrl_c_stops_a_match(call):
    assert interrupts.stops_on_ctrl_c(call)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"games": 0}, "games must be from 1"),
        ({"games": 10.0}, "games must be a whole number"),
        ({"seed": "1"}, "seed must be"),
        ({"workers": 0}, "workers must be"),
        ({"max_plies": 0}, "max_plies must be"),
        ({"sprt": True}, "a lower and a higher Elo"),
        ({"sprt": (5, 5)}, "a lower and a higher Elo"),
        ({"sprt": (0, math.nan)}, "finite"),
        ({"solution": "quick"}, "must be a Solution"),
        ({"executor": 2}, "must be a concurrent.futures.Executor"),
        ({"progress": True}, "progress must be a function"),
        ({"variant": "chess"}, "unknown variant"),
        ({"second": None}, "not None"),
    ],
)
def test_bad_arguments_are_refused(options, message):
    with pytest.raises(ur.UrError, match=message):
        ur.match(**{"first": "easy", "second": "easy", **options})


def test_the_solution_must_be_for_these_rules(quick):
    with pytest.raises(ur.UrError, match="solution of quick"):
        ur.match("easy", "easy", "finkel", solution=quick)
