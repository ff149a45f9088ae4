"""The uncertainty of a measured figure."""

from typing import NamedTuple

from .naming import public


@public()
class Interval(NamedTuple):
    """A 95% confidence interval. Both ends are the same where a figure is exact.

    Attributes
    ----------
    low, high : float
        Its ends, in the unit of the figure.

    Examples
    --------
    >>> result = ur.match("greedy", "random", "quick", games=200, seed=1)
    >>> result.interval.low < result.win_rate < result.interval.high
    True
    """

    low: float
    high: float
