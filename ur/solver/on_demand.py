"""Solving on demand. Each caller says how long its user will wait, and this decides whether a solve may start."""

import enum
from collections.abc import Callable
from contextlib import suppress
from typing import Literal, TypeAlias

from ..errors import NotSolvedError, UrError
from ..rules import Variant
from ..support.checks import shown
from ._solve import solve
from .cache import cached, path_of
from .ranking import ranker
from .solution import Solution

SolutionLike: TypeAlias = Solution | Literal[False] | None
"""What `solution=` takes: a solution, False for none, or None for the cached one."""


class Wait(enum.IntEnum):
    """How long a solve takes, or may take."""

    NONE = 0
    MOMENT = 1
    SECONDS = 2
    MINUTES = 3


def wait_for(variant: Variant) -> Wait:
    """Finkel's solve is the longest that counts as seconds. Where paths cross, values are slow to settle."""
    ranking = ranker(variant)
    if ranking.positions <= 300_000:
        return Wait.MOMENT
    most = ranker(Variant()).positions if ranking.lane else 1_000_000
    return Wait.SECONDS if ranking.positions <= most else Wait.MINUTES


def find(
    variant: Variant,
    wait: Wait = Wait.NONE,
    given: SolutionLike = None,
    progress: Callable[[float], object] | None = None,
) -> Solution | None:
    """The solution `given`, else the cached one, else a new one if that takes no longer than `wait`."""
    if given is False:
        return None
    if given is not None:
        if not isinstance(given, Solution):
            raise UrError(
                f"solution must be a Solution, from ur.solve or ur.Solution.load, or False, not {shown(given)}"
            )
        given.compiled_for(variant)  # It may be closed, or for other rules.
        return given
    may_solve = wait and wait_for(variant) <= wait
    with suppress(NotSolvedError):
        solution = cached(variant)
        if not may_solve or solution.path != path_of(variant, "single"):  # Otherwise `solve` opens it, and can mend it.
            return solution
    return solve(variant, progress=progress) if may_solve else None


def require(
    variant: Variant, wait: Wait, given: SolutionLike = None, progress: Callable[[float], object] | None = None
) -> Solution:
    """As `find`, with an error in place of None."""
    if given is False:
        raise UrError("loss cannot be measured without a solution")
    return find(variant, wait, given, progress) or cached(variant)
