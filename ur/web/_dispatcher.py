"""Hands each request to the lobby or the board. Whatever may be slow runs in a worker, so that other games go on."""

import asyncio
import contextlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from ..board.message import Json, Message
from ..board.requests import Board, Cost, Request
from ..errors import UrError
from ..rules import Variant
from ..solver import Solution, expendable, solve
from ..solver.on_demand import Progress
from ..support.cpu import thread_count
from ._workers import Job, background
from .limits import Limits
from .online.lobby import Client, Lobby


class Dispatcher:
    def __init__(self, lobby: Lobby, limits: Limits, addresses: Sequence[str]) -> None:
        self.lobby, self.limits = lobby, limits
        self._board = Board(self._solve, limits, addresses)
        # Separate workers, so that neither the computer's moves nor files queue behind somebody's analysis.
        self._workers = {
            Cost.MOVE: ThreadPoolExecutor(max(2, thread_count()), "ur-play"),
            Cost.FILE: ThreadPoolExecutor(1, "ur-files"),
            Cost.STUDY: background(max(2, thread_count() // 2), "ur-analysis"),
            Cost.SOLVE: background(1, "ur-solve"),
        }
        self._solves: dict[Variant, Job] = {}
        self._closed = False
        self._own: dict[str, Callable[[Message], Json]] = {
            "ping": lambda message: {},
            "cancel": lambda message: {},
            "host": lobby.host,
            "peek": lobby.peek,
        }
        self._in_rooms: dict[str, Callable[[Client, Message], Json]] = {
            "join": lobby.join,
            "leave": lobby.leave,
            "withdraw_invitation": lobby.withdraw_invitation,
            **dict.fromkeys(("commit", "reveal", "play", "resign", "call_off"), lobby.act),
            **dict.fromkeys(("rematch", "withdraw_rematch", "rename"), lobby.act),
        }

    def is_study(self, kind: str) -> bool:
        return kind in self._board.requests and self._board.requests[kind].cost is Cost.STUDY

    async def answer(self, client: Client, message: Message) -> Json:
        """Cancelling this frees any worker too."""
        kind = message.text("type")
        if kind in self._in_rooms:
            return self._in_rooms[kind](client, message)
        if kind in self._own:
            return self._own[kind](message)
        request = self._board.request(kind)
        if request.cost is Cost.INSTANT:
            return request.answer(message)
        if request.cost is Cost.SOLVE:
            return self._poll_solve(request, message)
        job = Job(self._workers[request.cost], request.answer, message)
        try:
            return await asyncio.wrap_future(job.future)
        finally:
            job.cancel()

    def _poll_solve(self, request: Request, message: Message) -> Json:
        """Says how far a solve has got, and starts one if need be. After a failure, the next call tries again."""
        variant = message.variant()
        if not self._board.solutions.needs_solve(variant):
            self._solves.pop(variant, None)
            return {"solved": True}
        if variant not in self._solves:
            self._solves[variant] = Job(self._workers[Cost.SOLVE], request.answer, message)
        job = self._solves[variant]
        if job.future.done():
            self._solves.pop(variant).future.result()
        return {"solved": False, "done": job.done, "queued": not (job.future.running() or job.future.done())}

    def _solve(self, variant: Variant, progress: Progress) -> Solution:
        def report(done: float) -> None:
            if self._closed:
                raise UrError("the server is stopping")
            progress(done)

        solution = solve(variant, progress=report)
        if solution.path:
            with contextlib.suppress(OSError):  # The visitor has the solution all the same.
                expendable.mark(solution.path)
            expendable.trim(self.limits.table_bytes)
        return solution

    def close(self) -> None:
        self._closed = True
        for workers in self._workers.values():
            workers.shutdown(wait=False, cancel_futures=True)
