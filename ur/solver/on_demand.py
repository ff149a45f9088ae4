"""Solving on demand. Each caller says how long its user will wait, and this decides whether a solve may start."""

import enum
import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Literal, TypeAlias

from ..errors import EndlessPlayError, NotSolvedError, UrError
from ..rules import Variant
from ..rules.variant import presets_holding
from ..support.checks import shown
from ..support.memory import NoRoomError
from ._solve import solve
from .cache import cached, path_of
from .ranking import ranker
from .solution import Solution

SolutionLike: TypeAlias = Solution | Literal[False] | None
"""What `solution=` takes: a solution, False for none, or None for the cached one."""
Progress: TypeAlias = Callable[[float], object]


class Wait(enum.IntEnum):
    """How long a solve takes, or may take."""

    NONE = 0
    MOMENT = 1
    SECONDS = 2
    MINUTES = 3


@functools.lru_cache(maxsize=1024)
def wait_for(variant: Variant) -> Wait:
    """Estimated from the rules alone. SECONDS allows as many positions as Finkel has, and five times its work."""
    from .kernels.cost import core_seconds  # Only now, so that opening a cached table stays quick.

    ranking = ranker(variant)
    most = ranker(Variant()).positions if ranking.lane else 1_000_000  # Where paths cross, values are slow to settle.
    if ranking.positions > most or (seconds := core_seconds(variant)) > 50:
        return Wait.MINUTES
    return Wait.MOMENT if ranking.positions <= 300_000 and seconds <= 1 else Wait.SECONDS


def find(
    variant: Variant, wait: Wait = Wait.NONE, given: SolutionLike = None, progress: Progress | None = None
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


def require(variant: Variant, wait: Wait, given: SolutionLike = None, progress: Progress | None = None) -> Solution:
    """As `find`, with an error in place of None."""
    if given is False:
        raise UrError("loss cannot be measured without a solution")
    return find(variant, wait, given, progress) or cached(variant)


def attempt(variant: Variant, wait: Wait, progress: Progress | None) -> Solution | None:
    """As `find`, with None where the solver refuses the rules. No solve is made twice, even if it cannot be cached."""
    if variant in _endless:
        return None
    path = path_of(variant, "single")
    try:
        solution = _uncached.get(path) or find(variant, wait, progress=progress)
        if solution and solution.precision == "double" and not presets_holding(variant) and wait_for(variant) <= wait:
            solution = solve(variant, progress=progress)  # So that a seed repeats where no such table is cached.
    except (NoRoomError, MemoryError):
        return find(variant)
    except EndlessPlayError:
        _endless.add(variant)
        return None
    if solution and solution.path is None:
        _uncached[path] = solution
    return solution


def found_endless(variant: Variant) -> bool:
    """Whether `attempt` has found that a game under these rules may never end."""
    return variant in _endless


Provider: TypeAlias = Callable[[Variant, Wait, Progress | None], Solution | None]

_provider: ContextVar[Provider] = ContextVar("provider", default=attempt)
_endless: set[Variant] = set()
_uncached: dict[str, Solution] = {}  # By the path that could not be written.


def at_hand(variant: Variant, wait: Wait, progress: Progress | None = None) -> Solution | None:
    """The solution for a caller that can do without one: by `attempt`, or by whatever `provided_by` has set."""
    return _provider.get()(variant, wait, progress)


@contextmanager
def provided_by(provider: Provider) -> Iterator[None]:
    """Has `provider` answer for `at_hand` on this thread. So a command shows a bar, and the board keeps its limits."""
    token = _provider.set(provider)
    try:
        yield
    finally:
        _provider.reset(token)
