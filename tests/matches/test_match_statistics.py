import math

import numpy as np
import pytest

from ur.games import _figures
from ur.games._statistics import Groups, Interval, elo, sequential_test


def coverage(intervals, truth):
    return np.mean([low <= truth <= high for low, high in intervals])


@pytest.mark.parametrize("pairs", [5, 30, 500])
@pytest.mark.parametrize("odds", [(0.25, 0.5, 0.25), (0.03, 0.9, 0.07), (0.001, 0.049, 0.95), (0.4, 0, 0.6)])
def test_the_win_rate_interval_covers_however_the_pairs_hang_together(odds, pairs):
    scores = np.random.default_rng(1).choice(3, (600, pairs), p=odds)
    intervals = [Groups(match, np.full(pairs, 2)).win_rate().interval for match in scores]
    covered = coverage(intervals, odds[1] / 2 + odds[2])
    assert covered > 0.92
    assert pairs < 500 or covered < 0.975


@pytest.mark.parametrize("mistakes_a_game", [0.005, 0.05, 20])
def test_the_loss_interval_covers_even_when_mistakes_are_rare(mistakes_a_game):
    rng = np.random.default_rng(1)
    samples = rng.gamma(rng.poisson(mistakes_a_game, (600, 200)), 0.01)
    covered = coverage([Groups(totals, np.full(200, 50)).loss().interval for totals in samples], mistakes_a_game / 5000)
    assert covered > 0.92
    assert mistakes_a_game < 20 or covered < 0.98


@pytest.mark.parametrize(("count", "t"), [(2, 12.706), (3, 4.303), (4, 3.182), (11, 2.228), (101, 1.984)])
def test_a_plain_mean_has_students_interval(count, t):
    values = np.random.default_rng(1).normal(0.5, 0.001, count)
    mean, interval = Groups(values, np.ones(count)).estimate()
    assert interval.high - mean == pytest.approx(t * values.std(ddof=1) / math.sqrt(count), rel=2e-3)


def test_a_sample_with_no_mistake_allows_for_some_of_the_size_given():
    groups = Groups(np.zeros(1000), np.ones(1000))
    assert groups.loss(0.002).interval == (0, pytest.approx(3.689 * 0.002 / 1000, rel=0.01))  # Poisson's bound.
    assert groups.loss().interval.high == pytest.approx(20 * groups.loss(0.002).interval.high)


def test_one_group_says_nothing():
    assert Groups([0.3], [10]).loss() == Groups([0.3], [10]).estimate() == (0.03, (0, 1))


@pytest.mark.parametrize(("rating", "right"), [(0, "H0"), (40, "H1")])
def test_the_sequential_test_errs_one_time_in_twenty(rating, right):
    rate = 1 / (1 + 10 ** (-rating / 400))
    matches = np.random.default_rng(1).choice(3, (600, 2000), p=(0.85 - rate, 0.3, rate - 0.15))
    verdicts = [sequential_test(Groups().running(match, np.full(2000, 2))[:, 1:], (0, 40))[1] for match in matches]
    assert 0.925 < verdicts.count(right) / 600 < 0.98


def test_elo():
    assert [elo(rate) for rate in (0, 0.5, 10 / 11, 1)] == [-math.inf, 0, pytest.approx(400), math.inf]


def test_figures_keep_the_places_that_matter():
    assert _figures.points(0.0218, Interval(0.0215, 0.0221)) == "2.18 (2.15-2.21)"
    assert _figures.points(0.0000052, Interval(0.000004, 0.000007)) == "0.00052 (0.00040-0.00070)"
    assert _figures.points(0.0016, Interval(0.00158, 0.00162)) == "0.160 (0.158-0.162)"
    assert _figures.percent(0.5, Interval(0.4991, 0.5009)) == "50.00% (49.91-50.09)"
    assert list(map(_figures.duration, (4e-8, 2.54e-6, 0.0123, 75))) == ["40 ns", "2.5 µs", "12 ms", "75 s"]
