"""Loss against perfect play, in points a move. Solves all six presets unless UR_TABLES names a cache that has them."""

import os

import pytest

import ur

DECISIONS = 50_000


@pytest.fixture(scope="module", params=ur.Variant.presets(), ids=str)
def solution(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("UR_CACHE_DIR", os.environ.get("UR_TABLES") or os.environ["UR_CACHE_DIR"])
        return ur.solve(request.param)


@pytest.mark.benchmark(group=f"judging {DECISIONS:,} decisions")
@pytest.mark.parametrize("positions", ["perfect", "random"])
@pytest.mark.parametrize("agent", ["net:1", "net:5", "classic:1", "classic:5"])
def test_loss(benchmark, record_figures, solution, agent, positions):
    options = {"decisions": DECISIONS, "positions": positions, "solution": solution}
    regret = benchmark.pedantic(ur.regret, (agent, solution.variant), options)
    assert regret.decisions == DECISIONS
    low, high = regret.interval
    record_figures(points=100 * regret.loss, at_least=100 * low, at_most=100 * high)
