"""Reporting how much of a long job is done."""

import itertools
from collections.abc import Callable

from ..errors import UrError
from .checks import shown

Report = Callable[[float], object]
"""Takes the fraction done."""


def checked_progress(progress: Report | None) -> Report:
    """The user's function to call with the fraction done, or one that does nothing."""
    if progress is not None and not callable(progress):
        raise UrError(f"progress must be a function of the fraction done, not {shown(progress)}")
    return progress or (lambda done: None)


def shares(report: Report, *sizes: float) -> list[Report]:
    """Reports for the steps of a job, each of which takes its share of the whole."""
    starts = [0.0, *itertools.accumulate(sizes)]

    def share(start: float, size: float) -> Report:
        return lambda done: report((start + size * done) / starts[-1])

    return list(map(share, starts, sizes))
