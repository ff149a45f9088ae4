"""Matches and regret, on one core."""

import random

import pytest

import ur


@pytest.mark.parametrize(
    ("first", "second", "games"),
    [("random", "random", 100_000), ("easy", "greedy", 20_000), ("normal", "easy", 5000), ("hard", "easy", 20)],
)
def test_match(benchmark, record_figures, first, second, games):
    result = benchmark(ur.match, first, second, games=games, seed=1, workers=1, solution=False)
    assert result.wins + result.losses == games
    record_figures(games_a_second=games / benchmark.stats["min"])


def test_scored_match(benchmark, record_figures):
    solution = ur.solve("finkel")
    result = benchmark(ur.match, "random", "random", games=20_000, seed=1, workers=1, solution=solution)
    assert result.wins + result.losses == 20_000
    record_figures(games_a_second=20_000 / benchmark.stats["min"])


def test_match_of_python_functions(benchmark, record_figures):
    choose = random.Random(1).choice

    def agent(state):
        return choose(state.legal_moves())

    result = benchmark(ur.match, agent, agent, games=500, seed=1, solution=False)
    assert result.wins + result.losses == 500
    record_figures(games_a_second=500 / benchmark.stats["min"])


def test_regret(benchmark, record_figures):
    solution = ur.solve("quick")
    result = benchmark(ur.regret, "classic:1", "quick", solution=solution, workers=1)
    assert result.loss > 0
    record_figures(decisions_a_second=result.decisions / benchmark.stats["min"])
