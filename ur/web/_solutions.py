"""Solved games for the server: from the cache, or solved in the background, one at a time."""

import math
import time
from concurrent.futures import Future

from ..board.message import Json, Message
from ..errors import UrError
from ..rules import Variant
from ..solver import Solution, policy
from ._workers import background
from .limits import Limits


class Solutions:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._worker = background(1, "ur-solve")
        self._jobs: dict[Variant, Future[None]] = {}
        self._done: dict[Variant, float] = {}
        self._uncached: dict[Variant, Solution] = {}
        self._failed: set[Variant] = set()
        self._closed = False

    def find(self, variant: Variant) -> Solution | None:
        """The solution, if it needs no solve."""
        return policy.find(variant) or self._uncached.get(variant)

    def offered(self, variant: Variant) -> bool:
        """Whether the page may ask for the solution."""
        alike = Variant(path=variant.path, pieces=variant.pieces)  # Sizing up rules takes memory, which is kept.
        return variant in Variant.presets() or policy.wait_for(alike) <= policy.Wait.SECONDS or bool(self.find(variant))

    def for_study(self, variant: Variant) -> Solution | None:
        """The solution, if it needs at most a moment's solve, for which the caller waits. That is tried once."""
        if not self.find(variant) and variant not in self._failed and policy.wait_for(variant) is policy.Wait.MOMENT:
            try:
                self._solve(variant, self._limits.small_solve_seconds)
            except UrError:
                self._failed.add(variant)
        return self.find(variant)

    def request(self, message: Message) -> Json:
        """Says how far a solve has got, and starts one if need be. After a failure, the next call tries again."""
        variant = message.variant()
        if self.find(variant):
            return {"solved": True}
        if not self.offered(variant):
            raise UrError(f"these rules are too large for the board to solve: run `ur solve {variant}`")
        if variant not in self._jobs:
            seconds = math.inf if variant in Variant.presets() else self._limits.house_solve_seconds
            self._jobs[variant] = self._worker.submit(self._solve, variant, seconds)
        job = self._jobs[variant]
        if job.done():
            self._jobs.pop(variant).result()
        return {"solved": False, "done": self._done.get(variant, 0), "queued": not (job.running() or job.done())}

    def _solve(self, variant: Variant, seconds: float) -> None:
        deadline = time.monotonic() + seconds

        def progress(done: float) -> None:
            if self._closed:
                raise UrError("the server is stopping")
            if time.monotonic() >= deadline:
                raise UrError(f"the board stops a solve after {seconds:g} seconds: run `ur solve {variant}`")
            self._done[variant] = done

        try:
            solution = policy.require(variant, policy.Wait.MINUTES, progress=progress)
        except MemoryError:
            raise UrError(f"there is not enough memory to solve {variant}") from None
        finally:
            self._done.pop(variant, None)
        if self.find(variant) is None:
            self._uncached[variant] = solution

    def close(self) -> None:
        self._closed = True
        self._worker.shutdown(wait=False, cancel_futures=True)
