"""The ten levels against perfect play, with the luck of the dice taken out."""

import itertools

import pytest

import ur
from ur.agents import NUMBERED_LEVELS
from ur.matches.statistics import elo


def test_levels(benchmark, record_figures, solution):
    variant, perfect = solution.variant, ur.agent(evaluator=solution)
    games = 20_000 if variant is ur.Variant() else 4000

    def play():
        return [ur.match(level, perfect, variant, games=games, seed=2, solution=solution) for level in NUMBERED_LEVELS]

    results = benchmark.pedantic(play, rounds=1)
    for result in results:
        low, high = result.adjusted_interval
        print(f"{result.names[0]:<8} {result.adjusted_win_rate:.2%} ({low:.2%}-{high:.2%})")
    ratings = [elo(result.adjusted_win_rate) for result in results]
    steps = [higher - lower for lower, higher in itertools.pairwise(ratings)]
    record_figures(least_step_in_elo=min(steps), greatest_step_in_elo=max(steps))
    assert min(steps) > 0
    if variant is ur.Variant():
        assert steps == pytest.approx([60] * 9, abs=15)
