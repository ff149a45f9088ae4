"""Hands each request to whatever answers it. Whatever may be slow runs in a worker, so that other games go on."""

import asyncio
import dataclasses
import functools
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from ..board import _opponents
from ..board.message import Json, Message
from ..errors import UrError
from ..rules import Variant
from ..support.checks import shown
from ..support.cpu import thread_count
from . import _editor, _play
from ._analysis import Analysis
from ._records import Records
from ._solutions import Solutions
from ._workers import background
from .limits import Limits
from .online.lobby import Client, Lobby

_Handler = Callable[[Message], Json]


class Dispatcher:
    def __init__(self, lobby: Lobby, limits: Limits, addresses: Sequence[str]) -> None:
        self.lobby, self.limits = lobby, limits
        self._solutions = Solutions(limits)
        records = Records(limits)
        self._analysis = analysis = Analysis(self._solutions, records, limits)
        catalogue = {
            "presets": [_play.rules(variant, self._solutions) for variant in Variant.presets()],
            "levels": _opponents.levels(),
            "limits": dataclasses.asdict(limits),
            "addresses": list(addresses),
        }
        # Separate workers, so that neither the computer's moves nor files queue behind somebody's analysis.
        self._players = ThreadPoolExecutor(max(2, thread_count()), "ur-play")
        self._files = ThreadPoolExecutor(1, "ur-files")
        self._analysts = background(max(2, thread_count() // 2), "ur-analysis")
        self._handlers: dict[str, tuple[_Handler, ThreadPoolExecutor | None]] = {
            "catalogue": (lambda message: catalogue, None),
            "ping": (lambda message: {}, None),
            "cancel": (lambda message: {}, None),
            "view": (_play.view, None),
            "arrange": (_editor.arrange, None),
            "transfer": (_editor.transfer, None),
            "streak": (_play.streak, None),
            "roll": (_play.roll, None),
            "move": (_play.move, None),
            "solve": (self._solutions.request, None),
            "host": (lobby.host, None),
            "peek": (lobby.peek, None),
            **dict.fromkeys(("commit", "reveal", "play", "resign", "rematch"), (lobby.act, None)),
            "rules": (lambda message: _play.rules(message.variant(), self._solutions), self._files),
            "reply": (functools.partial(_play.reply, solutions=self._solutions), self._players),
            "chance": (analysis.chance, self._players),
            "hint": (analysis.hint, self._players),
            "open": (records.open, self._files),
            "record": (records.record, self._files),
            "review": (analysis.review, self._analysts),
        }

    async def answer(self, client: Client, message: Message) -> Json:
        kind = message.text("type")
        if kind == "join":
            return self.lobby.join(client, message)
        if kind == "leave":
            self.lobby.leave(client)
            return {}
        if kind == "analyse":
            return await self._analyse(message)
        if kind not in self._handlers:
            raise UrError(f"unknown type of message {shown(kind)}")
        handler, workers = self._handlers[kind]
        return handler(message) if workers is None else await asyncio.wrap_future(workers.submit(handler, message))

    async def _analyse(self, message: Message) -> Json:
        """Cancelling this frees the worker too."""
        unwanted: Future[None] = Future()
        try:
            return await asyncio.wrap_future(self._analysts.submit(self._analysis.analyse, message, unwanted))
        finally:
            unwanted.cancel()

    def close(self) -> None:
        self._solutions.close()
        for workers in (self._players, self._files, self._analysts):
            workers.shutdown(wait=False, cancel_futures=True)
