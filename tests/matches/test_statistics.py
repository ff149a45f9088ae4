import math

import numpy as np
import pytest

from ur.display import formatting
from ur.matches.statistics import GroupedMean, Interval, LuckAdjusted, elo, log_likelihood_ratio, sequential_test


def coverage(intervals, truth):
    return np.mean([low <= truth <= high for low, high in intervals])


@pytest.mark.parametrize("pairs", [5, 30, 500])
@pytest.mark.parametrize("odds", [(0.25, 0.5, 0.25), (0.03, 0.9, 0.07), (0.001, 0.049, 0.95), (0.4, 0, 0.6)])
def test_the_win_rate_interval_covers_however_the_pairs_hang_together(odds, pairs):
    scores = np.random.default_rng(1).choice(3, (600, pairs), p=odds)
    intervals = [GroupedMean(match, np.full(pairs, 2)).win_rate().interval for match in scores]
    covered = coverage(intervals, odds[1] / 2 + odds[2])
    assert covered > 0.92
    assert pairs < 500 or covered < 0.975


@pytest.mark.parametrize("mistakes_a_game", [0.005, 0.05, 20])
def test_the_loss_interval_covers_even_when_mistakes_are_rare(mistakes_a_game):
    rng = np.random.default_rng(1)
    samples = rng.gamma(rng.poisson(mistakes_a_game, (600, 200)), 0.01)
    covered = coverage(
        [GroupedMean(totals, np.full(200, 50)).loss().interval for totals in samples], mistakes_a_game / 5000
    )
    assert covered > 0.92
    assert mistakes_a_game < 20 or covered < 0.98


def rare_losses(rng, shape, size=0.0005):
    """A strong player's: most games have none, and most mistakes are tiny beside the few that make up the mean."""
    return (rng.random(shape) < 0.1) * rng.gamma(0.2, size / 0.2, shape)


@pytest.mark.parametrize("games", [5, 25, 200, 1000])
def test_the_loss_interval_covers_when_most_mistakes_are_tiny(games):
    samples = rare_losses(np.random.default_rng(1), (300, games))
    assert coverage([GroupedMean(totals, np.full(games, 50)).loss().interval for totals in samples], 1e-6) >= 0.95


@pytest.mark.parametrize("decisions", [3, 10, 30, 100])
def test_the_loss_interval_covers_for_a_few_decisions_of_a_weak_player(decisions):
    samples = np.random.default_rng(1).gamma(0.1, 0.1, (300, decisions))
    assert coverage([GroupedMean(losses, np.ones(decisions)).loss().interval for losses in samples], 0.01) > 0.93


def test_a_mistake_never_lowers_the_upper_end():
    rng = np.random.default_rng(1)
    for games in [2, 3, 5, 10, 30] * 20:
        sizes, totals = rng.integers(rng.choice([1, 49]), 50, games), np.zeros(games)
        highs = [GroupedMean(totals, sizes).loss().interval.high]
        for game in np.tile(rng.permutation(games), 2)[:20]:
            totals[game] += rng.choice([1e-8, 1e-4, 0.03, 0.03])
            highs.append(GroupedMean(totals, sizes).loss().interval.high)
        assert highs == sorted(highs)


def test_a_long_sample_of_a_strong_player_has_a_useful_interval():
    low, high = GroupedMean(rare_losses(np.random.default_rng(1), 1000), np.full(1000, 50)).loss().interval
    assert 0.3e-6 < low < 1e-6 < high < 2.5e-6


def test_a_sample_with_no_mistake_allows_for_some_of_one_point():
    interval = GroupedMean(np.zeros(1000), np.ones(1000)).loss().interval
    assert interval == (0, pytest.approx(3.689 * 0.01 / 1000, rel=0.01))  # Poisson's bound.


@pytest.mark.parametrize(("count", "t"), [(2, 12.706), (3, 4.303), (4, 3.182), (11, 2.228), (101, 1.984)])
def test_even_losses_have_students_lower_end(count, t):
    values = np.random.default_rng(1).normal(0.5, 0.00001, count)
    mean, interval = GroupedMean(values, np.ones(count)).loss()
    assert mean - interval.low == pytest.approx(t * values.std(ddof=1) / math.sqrt(count), rel=2e-3)


def luckless(own, other):
    rate = LuckAdjusted()
    rate.add(own, other, np.full(len(own), 2))
    return rate.estimate()


@pytest.mark.parametrize("pairs", [4, 20, 100, 500])
@pytest.mark.parametrize("sizes", [(0.0005, 0), (0, 0.0005), (0.0005, 0.002)])
def test_the_adjusted_interval_covers_between_strong_players(sizes, pairs):
    rng = np.random.default_rng(1)
    own, other = (rare_losses(rng, (200, pairs), size) for size in sizes)
    intervals = [luckless(*match).interval for match in zip(own, other, strict=True)]
    assert coverage(intervals, 0.5 + 0.1 * (sizes[1] - sizes[0]) / 2) >= 0.95
    assert 0 < np.min(np.diff(intervals)) <= np.max(np.diff(intervals)) < 0.05 / math.sqrt(pairs)


def test_with_many_mistakes_the_adjusted_interval_is_the_normal_one_of_the_differences():
    shared, own, other = np.random.default_rng(1).gamma(4, 0.02, (3, 50_000))
    rate, (low, high) = luckless(shared + own, shared + other)
    margin = 1.96 * np.std((other - own) / 2) / math.sqrt(50_000)
    assert (rate - low, high - rate) == pytest.approx((margin, margin), rel=0.05)


def test_one_group_says_nothing():
    assert GroupedMean([0.3], [10]).loss() == (0.03, (0, 1))
    assert luckless(np.array([0.5]), np.zeros(1)) == (0.25, (0, 1))


@pytest.mark.parametrize(("rating", "right"), [(0, "H0"), (40, "H1")])
def test_the_sequential_test_errs_one_time_in_twenty(rating, right):
    rate = 1 / (1 + 10 ** (-rating / 400))
    matches = np.random.default_rng(1).choice(3, (600, 2000), p=(0.85 - rate, 0.3, rate - 0.15))
    sums = [GroupedMean().running(match, np.full(2000, 2))[:, 1:] for match in matches]
    verdicts = [sequential_test(log_likelihood_ratio(running, (0, 40)))[1] for running in sums]
    assert 0.925 < verdicts.count(right) / 600 < 0.98


def test_elo():
    assert [elo(rate) for rate in (0, 0.5, 10 / 11, 1)] == [-math.inf, 0, pytest.approx(400), math.inf]


def test_figures_keep_the_places_that_matter():
    assert formatting.points(0.0218, Interval(0.0215, 0.0221)) == "2.18 (2.15-2.21)"
    assert formatting.points(0.0000052, Interval(0.000004, 0.000007)) == "0.00052 (0.00040-0.00070)"
    assert formatting.points(0.0016, Interval(0.00158, 0.00162)) == "0.160 (0.158-0.162)"
    assert formatting.percent(0.5, Interval(0.4991, 0.5009)) == "50.00% (49.91-50.09)"
    assert formatting.percent(0.5, Interval(0.499998, 0.500002)) == "50.00000% (49.99980-50.00020)"
    assert formatting.points(0, Interval(0, 3e-9)) == "0.0000000 (0.0000000-0.0000003)"
    assert list(map(formatting.duration, (4e-8, 2.54e-6, 0.0123, 75))) == ["40 ns", "2.5 µs", "12 ms", "75 s"]
