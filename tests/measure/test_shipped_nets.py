"""The manual's headline figures: Finkel's value, and what the shipped nets lose at depth 1."""

import os

import pytest

import ur

pytestmark = pytest.mark.skipif("asan" in os.environ.get("LD_PRELOAD", ""), reason="it takes minutes with sanitizers")


@pytest.fixture(scope="module")
def finkel():
    with ur.solve("finkel", cache=False) as solution:
        yield solution


def test_the_first_player_wins_51_540_percent_of_finkel(finkel):
    assert finkel.win_chance(ur.State("finkel")) == pytest.approx(0.51540, abs=1e-5)


def test_finkels_net_loses_the_published_amount(finkel):
    # A sample, since the exact figure takes several times as long as the solve.
    low, high = ur.regret("net:1", "finkel", decisions=1_000_000, seed=1, solution=finkel).interval
    assert 7.4e-6 < low < 7.81e-6 < high < 8e-6


@pytest.mark.parametrize(("variant", "points"), [("quick", 0.000056), ("blitz", 0.00086)])
def test_the_exact_loss_of_a_smaller_net(variant, points):
    assert 100 * ur.regret("net:1", variant, exact=True).loss == pytest.approx(points, rel=0.01)
