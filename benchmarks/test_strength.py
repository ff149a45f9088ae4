"""Loss against perfect play, in points a move."""

import pytest

import ur

DECISIONS = {"net:1": 1_000_000, "net:5": 50_000, "classic:1": 50_000, "classic:5": 50_000}


@pytest.mark.benchmark(group="judging decisions")
@pytest.mark.parametrize("positions", ["perfect", "random"])
@pytest.mark.parametrize("agent", DECISIONS)
def test_loss(benchmark, record_figures, solution, agent, positions):
    options = {"decisions": DECISIONS[agent], "positions": positions, "solution": solution}
    regret = benchmark.pedantic(ur.regret, (agent, solution.variant), options)
    assert regret.decisions == DECISIONS[agent]
    low, high = regret.interval
    record_figures(points=100 * regret.loss, at_least=100 * low, at_most=100 * high)
