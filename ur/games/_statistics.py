"""Means with 95% intervals, Elo, and the sequential test.

Observations come in groups that are independent of each other, though their members are not: the two games of a pair,
or the decisions of a game. Every variance is taken between groups.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Z = 1.959964
TYPICAL_MISTAKE = 0.04  # About what a random move gives up when it is not the best.
SPRT_BOUND = math.log(0.95 / 0.05)  # Either error has a chance of 5%.


class Interval(NamedTuple):
    """A 95% confidence interval."""

    low: float
    high: float


class Estimate(NamedTuple):
    """A measured mean."""

    value: float
    interval: Interval


class Groups:
    """Running sums over groups, each of which has a total and a size. The mean is all totals over all sizes."""

    def __init__(self, totals: ArrayLike = (), sizes: ArrayLike = ()) -> None:
        self._sums = np.zeros(6)
        self.add(totals, sizes)

    def add(self, totals: ArrayLike, sizes: ArrayLike) -> None:
        """Takes in more groups. Sums are made in order, so that they do not depend on how the groups were batched."""
        self._sums = self.running(totals, sizes)[:, -1].copy()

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

    @property
    def mistake(self) -> float:
        """For losses: the total of a group that has any, in a mean that favours the large ones. 0 if none has."""
        return float(self._sums[3] / self._sums[1]) if self._sums[1] else 0.0

    def estimate(self) -> Estimate:
        """For a chance whose observations are about symmetric: Student's interval."""
        mean = min(max(self.mean, 0.0), 1.0)
        if self.count < 2:
            return Estimate(mean, Interval(0.0, 1.0))
        margin = _student(self.count - 1) * math.sqrt(self._variance())
        return Estimate(mean, Interval(max(mean - margin, 0.0), min(mean + margin, 1.0)))

    def win_rate(self) -> Estimate:
        """For scores from 0 to 1: the normal interval, as if there were one more group all won and one all lost.

        This is Bonett and Price's adjustment for paired data. It keeps a short or one-sided match from claiming
        a certainty that it lacks.
        """
        centre, variance = _padded(self._sums)
        margin = Z * math.sqrt(variance)
        low, high = max(float(centre - margin), 0.0), min(float(centre + margin), 1.0)
        return Estimate(self.mean, Interval(min(low, self.mean), max(high, self.mean)))

    def loss(self, mistake: float = 0.0) -> Estimate:
        """For losses, which may be rare and uneven: the gamma interval, after Fay and Feuer.

        The upper end allows for one more group with a mistake in it, so that a sample with none does not claim
        perfection. `mistake` is the least size to allow, if something is known of it. With many mistakes this is the
        normal interval.
        """
        mean = self.mean
        if self.count < 2:
            return Estimate(mean, Interval(0.0, 1.0))
        unseen = (max(self.mistake, mistake) or TYPICAL_MISTAKE) / self.size
        variance, z = self._variance(), _student(self.count - 1)
        low, high = _gamma_quantile(mean, variance, -z), _gamma_quantile(mean + unseen, variance + unseen**2, z)
        return Estimate(mean, Interval(low, min(high, 1.0)))

    def _variance(self) -> float:
        """That of the mean."""
        return float(_spread(self._sums)[1]) * self.count / (self.count - 1)


def _spread(sums: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The mean and its variance, for one column of sums or several."""
    _, total, size, totals_squared, products, sizes_squared = sums
    mean = total / size
    return mean, np.maximum(totals_squared - 2 * mean * products + mean * mean * sizes_squared, 0) / (size * size)


def _padded(sums: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """`_spread` with two more groups of the usual size, one all won and one all lost."""
    size = sums[2] / sums[0]
    return _spread(sums + np.array([0 * size + 2, size, 2 * size, size * size, size * size, 2 * size * size]))


def _student(freedom: int) -> float:
    """The 97.5th percentile of Student's t: exact for the first two, and then by the Cornish-Fisher series."""
    if freedom <= 2:
        return (12.7062, 4.3027)[freedom - 1]
    return Z + 2.37227 / freedom + 2.82250 / freedom**2 + 2.55585 / freedom**3 + 1.58953 / freedom**4


def _gamma_quantile(mean: float, variance: float, z: float) -> float:
    """The quantile of a gamma distribution that matches the normal's `z`, by Wilson and Hilferty's cube."""
    if mean == 0:
        return 0.0
    spread = math.sqrt(variance) / (3 * mean)
    return mean * max(1 - spread * spread + z * spread, 0.0) ** 3


def elo(win_rate: float) -> float:
    """The difference in rating at which one side scores `win_rate`."""
    if not 0 < win_rate < 1:
        return math.copysign(math.inf, win_rate - 0.5)
    return 400 * math.log10(win_rate / (1 - win_rate))


def elo_interval(win_rates: Interval) -> Interval:
    """The interval of a win rate, in Elo."""
    return Interval(elo(win_rates.low), elo(win_rates.high))


def sequential_test(running: NDArray[np.float64], bounds: tuple[float, float]) -> tuple[int, str] | None:
    """The first column of sums at which the Elo is settled as at most `bounds[0]` (H0) or at least `bounds[1]` (H1).

    This is the generalised sequential probability ratio test, with the normal likelihood of the mean score.
    """
    low, high = (1 / (1 + 10 ** (-rating / 400)) for rating in bounds)
    mean, variance = _padded(running)
    evidence = (high - low) * (mean - (low + high) / 2) / variance
    settled = np.flatnonzero(abs(evidence) >= SPRT_BOUND)
    return (int(settled[0]), "H1" if evidence[settled[0]] > 0 else "H0") if settled.size else None
