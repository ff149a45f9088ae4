"""Means with 95% intervals, Elo, and the sequential test.

Observations come in groups that are independent of each other, though their members are not: the two games of a pair,
or the decisions of a game. Every variance is taken between groups.
"""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..support.interval import Interval

TAIL = 0.025
Z = NormalDist().inv_cdf(1 - TAIL)
UNSEEN_MISTAKE = 0.01  # The least that an interval allows for: about the worst that a strong player makes.
BLUNDER = 0.3  # A weak player's, which a sample of a few decisions cannot rule out.
LEAST_SPREAD = 4  # The standard deviation of a total loss is taken as at least this many groups' share of it.
SPRT_BOUND = math.log(0.95 / 0.05)  # Either error has a chance of 5%.


class Estimate(NamedTuple):
    """A measured mean."""

    value: float
    interval: Interval


class GroupedMean:
    """Running sums over groups, each of which has a total and a size. The mean is all totals over all sizes."""

    def __init__(self, totals: ArrayLike = (), sizes: ArrayLike = ()) -> None:
        self._sums = np.zeros(6)
        self._largest_total = self._largest_size = 0.0
        self.add(totals, sizes)

    def add(self, totals: ArrayLike, sizes: ArrayLike) -> None:
        """Takes in more groups. Sums are made in order, so that they do not depend on how the groups were batched."""
        self._sums = self.running(totals, sizes)[:, -1].copy()
        self._largest_total = float(np.max(np.asarray(totals, float), initial=self._largest_total))
        self._largest_size = float(np.max(np.asarray(sizes, float), initial=self._largest_size))

    def running(self, totals: ArrayLike, sizes: ArrayLike) -> NDArray[np.float64]:
        """The six sums as they stand, and as they would after each of these groups."""
        total, size = np.asarray(totals, float), np.asarray(sizes, float)
        terms = np.array([size > 0, total, size, total * total, total * size, size * size])
        return np.cumsum(np.column_stack([self._sums, terms]), axis=1)

    @property
    def count(self) -> int:
        """The groups that are not empty."""
        return int(self._sums[0])

    @property
    def size(self) -> int:
        """The observations in all groups."""
        return int(self._sums[2])

    @property
    def mean(self) -> float:
        """The mean of all observations, of which there is at least one."""
        return float(self._sums[1] / self._sums[2])

    def win_rate(self) -> Estimate:
        """For scores from 0 to 1: the normal interval, as if there were one more group all won and one all lost.

        This is Bonett and Price's adjustment for paired data. It keeps a short or one-sided match from claiming
        a certainty that it lacks.
        """
        centre, variance = _padded(self._sums)
        margin = Z * math.sqrt(variance)
        low, high = max(float(centre - margin), 0.0), min(float(centre + margin), 1.0)
        return Estimate(self.mean, Interval(min(low, self.mean), max(high, self.mean)))

    def loss(self) -> Estimate:
        """For losses, which may be rare and uneven: the gamma interval, after Fay and Feuer.

        The upper end allows for one more group as bad as the worst, so that a sample which missed the large mistakes
        does not rule them out. No mistake lowers it. With many mistakes this is the normal interval.
        """
        mean = self.mean
        if self.count < 2:
            return Estimate(mean, Interval(0.0, 1.0))
        unseen = max(self._unseen(), BLUNDER / math.sqrt(self.size) / self.size)
        # A mistake can make a few groups more alike. Without this floor, that could lower the upper end.
        least_variance = (LEAST_SPREAD * mean * self._largest_size / self.size) ** 2
        below, above = self._margins(unseen, least_variance)
        return Estimate(mean, Interval(mean - below, min(mean + above, 1.0)))

    def _unseen(self) -> float:
        """What one more bad group would add to the mean loss."""
        return max(self._largest_total, UNSEEN_MISTAKE) / self.size

    def _margins(self, unseen: float, least_variance: float = 0.0) -> tuple[float, float]:
        """How far the mean loss may lie below what was measured, and how far above."""
        from scipy.special import stdtrit

        mean, variance = self.mean, self._variance()
        # Few groups leave the variance in doubt too, so the lower margin grows as Student's t does.
        below = (mean - _gamma_quantile(mean, variance, TAIL)) * float(stdtrit(self.count - 1, 1 - TAIL)) / Z
        high = _gamma_quantile(mean + unseen, max(variance, least_variance) + unseen**2, 1 - TAIL)
        return min(below, mean), high - mean

    def _variance(self) -> float:
        """That of the mean."""
        return float(_spread(self._sums)[1]) * self.count / (self.count - 1)


class LuckAdjusted:
    """A win rate with the luck of the dice taken out.

    A result is the chance at the start, plus luck, plus the opponent's losses, less one's own. Luck and the right to
    roll first are worth nothing on average, so what is left has the same mean and far less noise.
    """

    def __init__(self) -> None:
        self._own, self._other, self._gain = GroupedMean(), GroupedMean(), GroupedMean()

    def add(self, own: NDArray[np.float64], other: NDArray[np.float64], games: ArrayLike) -> None:
        """Takes in each side's total loss in more groups of `games`."""
        self._own.add(own, games)
        self._other.add(other, games)
        self._gain.add(other - own, games)

    def estimate(self) -> Estimate:
        """The interval joins those of the two sides' losses, by Zou and Donner's rule for a difference."""
        own, other = self._own, self._other
        rate = _chance(0.5 + self._gain.mean)
        if own.count < 2:
            return Estimate(rate, Interval(0.0, 1.0))
        covariance = (own._variance() + other._variance() - self._gain._variance()) / 2
        correlation = covariance / math.sqrt(math.prod(side._variance() + side._unseen() ** 2 for side in (own, other)))

        def joined(one: float, another: float) -> float:
            return math.sqrt(one * one + another * another - 2 * correlation * one * another)

        (own_below, own_above), (other_below, other_above) = (side._margins(side._unseen()) for side in (own, other))
        low, high = rate - joined(own_above, other_below), rate + joined(own_below, other_above)
        return Estimate(rate, Interval(_chance(low), _chance(high)))


def _chance(value: float) -> float:
    return min(max(value, 0.0), 1.0)


def _spread(sums: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The mean and its variance, for one column of sums or several."""
    _, total, size, totals_squared, products, sizes_squared = sums
    mean = total / size
    return mean, np.maximum(totals_squared - 2 * mean * products + mean * mean * sizes_squared, 0) / (size * size)


def _padded(sums: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """`_spread` with two more groups of the usual size, one all won and one all lost."""
    size = sums[2] / sums[0]
    return _spread(sums + np.array([0 * size + 2, size, 2 * size, size * size, size * size, 2 * size * size]))


def _gamma_quantile(mean: float, variance: float, share: float) -> float:
    """The value below which lies that share of a gamma distribution."""
    from scipy.special import gammaincinv

    return float(gammaincinv(mean * mean / variance, share)) * variance / mean if mean and variance else mean


def elo(win_rate: float) -> float:
    """The difference in rating at which one side scores `win_rate`."""
    if not 0 < win_rate < 1:
        return math.copysign(math.inf, win_rate - 0.5)
    return 400 * math.log10(win_rate / (1 - win_rate))


def elo_interval(win_rates: Interval) -> Interval:
    """The interval of a win rate, in Elo."""
    return Interval(elo(win_rates.low), elo(win_rates.high))


def log_likelihood_ratio(sums: NDArray[np.float64], bounds: tuple[float, float]) -> NDArray[np.float64]:
    """The evidence, at each column of sums, that the Elo is `bounds[1]` and not `bounds[0]`.

    It takes the normal likelihood of the mean score, as the generalised sequential probability ratio test does.
    """
    low, high = (1 / (1 + 10 ** (-rating / 400)) for rating in bounds)
    mean, variance = _padded(sums)
    return np.asarray((high - low) * (mean - (low + high) / 2) / variance)


def sequential_test(evidence: NDArray[np.float64]) -> tuple[int, str] | None:
    """The first of these ratios that settles the Elo as at most the lower (H0) or at least the higher (H1)."""
    settled = np.flatnonzero(abs(evidence) >= SPRT_BOUND)
    return (int(settled[0]), "H1" if evidence[settled[0]] > 0 else "H0") if settled.size else None
