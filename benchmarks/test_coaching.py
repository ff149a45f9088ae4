"""The coaching's times, how often it finds a reason, and what its puzzles' difficulties mean, all in Finkel."""

import itertools
import math
import os
import statistics
import time

import pytest

import ur

PLAYERS = ["easy", "greedy", "normal", "level:1", "level:5"]
PUZZLES = 1000  # Of each difficulty.


def games(count):
    return ur.match("level:5", "level:7", games=count, seed=1, records=True, solution=False).records


def decisions(game):
    return [ply.state for ply in game.plies if len(ply.state.legal_moves()) > 1]


@pytest.fixture(scope="module")
def finkel():
    """The solution, which stays out of the cache so that calls without it search. UR_TABLES may name one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("UR_CACHE_DIR", os.environ.get("UR_TABLES") or os.environ["UR_CACHE_DIR"])
        return ur.solve("finkel", cache="UR_TABLES" in os.environ)


@pytest.mark.parametrize("by", ["search", "solution"])
def test_explain(benchmark, record_figures, finkel, by):
    states, evaluator = [state for game in games(6) for state in decisions(game)], finkel if by == "solution" else None
    times = []

    def explain_all():
        for state in states:
            start = time.perf_counter()
            ur.explain(state, evaluator=evaluator)
            times.append(1000 * (time.perf_counter() - start))

    benchmark.pedantic(explain_all, rounds=1)
    record_figures(mean_ms=statistics.mean(times), ms_at_99_percent=statistics.quantiles(times, n=100)[-1], target_ms=2)


def test_deeper_reasons(benchmark, record_figures, finkel):
    """Of the margins of 2 points or more over the runner-up. The interval is over games, whose plies are alike."""

    def share(game):
        whys = [why for state in decisions(game) if (why := ur.explain(state, evaluator=finkel)).margin >= 0.02]
        return sum(why.theme == "deeper" for why in whys), len(whys)

    counts = benchmark.pedantic(lambda: list(map(share, games(300))), rounds=1)
    deeper, margins = map(sum, zip(*counts, strict=True))
    error = 1.96 * math.hypot(*(some - deeper / margins * total for some, total in counts)) / margins
    record_figures(percent=100 * deeper / margins, plus_or_minus=100 * error, margins=margins, target_percent=10)


@pytest.mark.parametrize("by", ["search", "solution"])
def test_habits_of_1000_games(benchmark, record_figures, finkel, by):
    played, evaluator = games(1000), finkel if by == "solution" else None
    report = benchmark.pedantic(lambda: ur.habits(played, "level:5", evaluator=evaluator), rounds=1)
    record_figures(seconds=benchmark.stats["min"], decisions=report.decisions)


def test_100_puzzles(benchmark, record_figures):
    seeds = itertools.count(1)
    benchmark.pedantic(lambda: ur.puzzles("finkel", 100, next(seeds)), rounds=5)
    record_figures(slowest_seconds=benchmark.stats["max"], target_seconds=1)


@pytest.mark.parametrize("difficulty", range(1, 6))
def test_failure_rates(benchmark, record_figures, finkel, difficulty):
    """In percent, with the widest of their 95% intervals, and the least margin by the solution in points."""
    puzzles = benchmark.pedantic(ur.puzzles, ("finkel", PUZZLES, difficulty, None, difficulty), rounds=1)
    rates = {}
    for name in PLAYERS:
        player = ur.agent(name, seed=1)
        rates[name] = statistics.mean(player(puzzle.state) != puzzle.best for puzzle in puzzles)
    error = max(1.96 * math.sqrt(rate * (1 - rate) / PUZZLES) for rate in rates.values())
    exact = [ur.explain(puzzle.state, puzzle.best, evaluator=finkel) for puzzle in puzzles]
    least = min(-why.loss or why.margin for why in exact)
    figures = {name: 100 * rate for name, rate in rates.items()}
    record_figures(**figures, plus_or_minus=100 * error, least_margin=100 * least)
