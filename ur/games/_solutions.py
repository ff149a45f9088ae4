"""Finds the solution that scores moves."""

from collections.abc import Callable
from typing import Literal, TypeAlias

from .._checks import shown
from ..errors import NotSolvedError, UrError
from ..solver import Solution, cached, solve
from ..solver._ranking import ranker
from ..variant import Variant

SolutionLike: TypeAlias = Solution | Literal[False] | None


def at_hand(given: SolutionLike, variant: Variant) -> Solution | None:
    """The solution given, or for None the cached one if there is one. False asks for none."""
    if given is False:
        return None
    if given is None:
        try:
            return cached(variant)
        except NotSolvedError:
            return None
    if not isinstance(given, Solution):
        raise UrError(f"solution must be a Solution, from ur.solve or ur.Solution.load, or False, not {shown(given)}")
    given._table_for(variant)  # It may be closed, or for other rules.
    return given


def within_reach(
    given: SolutionLike, variant: Variant, progress: Callable[[float], object] | None = None
) -> Solution | None:
    """As `at_hand`, but a game that is quick to solve is solved and cached if need be."""
    solution = at_hand(given, variant)
    if solution is None and given is None and _is_quick(variant):
        return solve(variant, progress=progress)
    return solution


def required(given: SolutionLike, variant: Variant) -> Solution:
    """As `within_reach`, with an error in place of None."""
    if given is False:
        raise UrError("loss cannot be measured without a solution")
    return within_reach(given, variant) or cached(variant)


def _is_quick(variant: Variant) -> bool:
    """Whether it takes no longer than Finkel. Where paths cross, games are long and values are slow to settle."""
    numbering = ranker(variant)
    return numbering.positions <= (ranker(Variant()).positions if numbering.lane else 1_000_000)
