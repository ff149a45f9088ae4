"""Which games the board solves, and for how long."""

import math
import time
from collections.abc import Callable

from ..errors import EndlessPlayError, UrError
from ..rules import Variant
from ..solver import Solution, on_demand
from ..solver.on_demand import Progress, Wait
from ..support.memory import NoRoomError
from .limits import BoardLimits
from .message import Json, Message

Solve = Callable[[Variant, Progress], Solution]
"""Solves a game, and caches it if it can. It reports the fraction done, and lets the report's errors through."""


class Solutions:
    def __init__(self, solve: Solve, limits: BoardLimits) -> None:
        self._solver, self._limits = solve, limits
        self._uncached: dict[Variant, Solution] = {}
        self._failed: set[Variant] = set()

    def find(self, variant: Variant) -> Solution | None:
        """The solution, if it needs no solve."""
        return on_demand.find(variant) or self._uncached.get(variant)

    def offered(self, variant: Variant) -> bool:
        """Whether the page may ask for the solution."""
        if variant in Variant.presets():
            return self._fits(variant)
        # This goes by the number of positions alone. Where the dice make a solve slow, its deadline stops it.
        quick = on_demand.wait_for(Variant(path=variant.path, pieces=variant.pieces)) <= Wait.SECONDS
        return (quick and self._fits(variant)) or self.find(variant) is not None

    def _fits(self, variant: Variant) -> bool:
        if self._limits.solve_bytes is None:
            return True
        from ..solver.kernels.run import memory_needed

        return memory_needed(variant, "single") <= self._limits.solve_bytes

    def at_hand(self, variant: Variant, wait: Wait, progress: Progress | None) -> Solution | None:
        """The board's provider of solutions. It tries a moment's solve once, and leaves longer ones to `solve`."""
        if not self.find(variant) and variant not in self._failed and on_demand.wait_for(variant) is Wait.MOMENT:
            try:
                self._solve(variant, self._limits.small_solve_seconds)
            except UrError:
                self._failed.add(variant)
        return self.find(variant)

    def needs_solve(self, variant: Variant) -> bool:
        """Whether `solve` has work to do. Rules that are too large for it are refused."""
        if self.find(variant):
            return False
        if not self.offered(variant):
            raise UrError(f"these rules are too large for the board to solve: run `ur solve {variant}`")
        return True

    def solve(self, message: Message) -> Json:
        """Returns once the rules are solved, and tells the caller how far it has got meanwhile."""
        variant = message.variant()
        if self.needs_solve(variant):
            seconds = math.inf if variant in Variant.presets() else self._limits.house_solve_seconds
            self._solve(variant, seconds, message.caller.progress)
        return {"solved": True}

    def _solve(self, variant: Variant, seconds: float, progress: Progress = lambda done: None) -> None:
        deadline = time.monotonic() + seconds

        def report(done: float) -> None:
            if time.monotonic() >= deadline:
                raise UrError(f"the board stops a solve after {seconds:g} seconds: run `ur solve {variant}`")
            progress(done)

        try:
            solution = self._solver(variant, report)
        except EndlessPlayError:  # The page names the rules itself, in words.
            raise UrError("a game under these rules may never end, so there is no perfect play to work out") from None
        except NoRoomError as error:
            raise UrError(f"solving these rules needs {error.need}") from None
        except MemoryError:
            raise UrError("there is not enough memory to solve these rules") from None
        if self.find(variant) is None:
            self._uncached[variant] = solution
