"""Answers the page's requests inside a Pyodide worker, as `ur.web` does in the server."""

import json
import time
from collections.abc import Callable

from ur.board.limits import BoardLimits
from ur.board.message import Caller, Json, Message
from ur.board.requests import Board, Cost
from ur.errors import UrError
from ur.rules import Variant
from ur.solver import Solution, cache, on_demand, solve
from ur.solver.formats import urt
from ur.solver.on_demand import Progress
from ur.solver.ranking import ranker
from ur.support.memory import size_in_words

_PATIENCE_SECONDS = 1  # The longest that a solve may hold up a game.
_SLOWDOWN = 3  # Of a solve in a browser, roughly, by benchmarks/test_site.py.


class _TooSlowError(Exception):
    """The request is for another worker."""


class Host(Caller):
    """`plays` is true for the worker that games wait for. `solve_bytes` limits the memory of a solve.

    `report` takes the fraction done of a request, and `share` the path for a table that has been written to the outbox.
    """

    def __init__(self, plays: bool, solve_bytes: int | None, report: Progress, share: Callable[[str], object]) -> None:
        self._plays, self._report, self._share = plays, report, share
        self._board = Board(self._solve, BoardLimits(solve_bytes=solve_bytes))
        self._too_slow: set[Variant] = set()

    def studies(self) -> list[str]:
        return [kind for kind, request in self._board.requests.items() if request.cost is Cost.STUDY]

    def progress(self, done: float) -> None:
        self._report(done)

    def answer(self, text: str) -> str:
        """JSON with a `result` or an `error`; or with the path of weights that it `needs` first; or with `slow`."""
        try:
            reply: Json = {"result": self._result(Message.parse(text))}
        except UrError as error:
            reply = {"error": str(error)}
        except _TooSlowError:
            reply = {"slow": True}
        except FileNotFoundError as error:
            if "/weights/" not in error.filename:
                raise
            reply = {"needs": error.filename}
        return json.dumps(reply)

    def _result(self, message: Message) -> Json:
        kind, message.caller = message.text("type"), self
        if kind in ("host", "peek", "join"):
            raise UrError("online play needs a server, which this site does not have: install ur, and run `ur serve`")
        if kind == "solve" and not message.has("agreed") and (cost := self._cost(message.variant())):
            return {"solved": False, "cost": cost}
        return self._board.request(kind).answer(message)

    def _cost(self, variant: Variant) -> str | None:
        """What a solve will take, if that is more than a moment."""
        solutions = self._board.solutions
        if not solutions.offered(variant) and not solutions.find(variant):
            raise UrError("these rules are too large to solve on this device")
        if not solutions.needs_solve(variant) or _is_small(variant):
            return None
        from ur.solver.kernels.cost import core_seconds
        from ur.solver.kernels.run import memory_needed

        seconds = max(3, int(float(f"{_SLOWDOWN * core_seconds(variant):.1g}")))
        duration = f"{seconds} seconds" if seconds < 100 else f"{seconds / 60:.0f} minutes"
        memory, table = memory_needed(variant, "single"), ranker(variant).slots * urt.VALUE_BYTES["single"]
        return (
            f"That takes about {duration} on a computer, or longer on a phone, and {size_in_words(memory)} of memory. "
            f"This browser then stores {size_in_words(table)}."
        )

    def _solve(self, variant: Variant, progress: Progress) -> Solution:
        if self._plays and (variant in self._too_slow or not _is_small(variant)):
            raise _TooSlowError
        deadline = time.monotonic() + _PATIENCE_SECONDS

        def report(done: float) -> None:
            if self._plays and done < 1 and time.monotonic() > deadline:
                self._too_slow.add(variant)
                raise _TooSlowError
            progress(done)

        solution = solve(variant, cache=False, progress=report)
        with open("/dev/outbox", "wb") as outbox:
            urt.write(solution.compiled_for(variant), outbox)
        self._share(cache.path_of(variant, "single"))
        return solution


def _is_small(variant: Variant) -> bool:
    return on_demand.wait_for(variant) is on_demand.Wait.MOMENT
