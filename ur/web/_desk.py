"""Hands each request to whatever answers it. Whatever may be slow runs in a worker, so that other games go on."""

import asyncio
import dataclasses
import functools
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from .._checks import shown
from .._kernel import thread_count
from ..errors import UrError
from ..variant import Variant
from . import _opponents, _play, _views
from ._limits import Limits
from ._lobby import Lobby, Visitor
from ._message import Json, Message
from ._solutions import Solutions
from ._study import Study
from ._workers import background

_Handler = Callable[[Message], Json]


class Desk:
    def __init__(self, lobby: Lobby, limits: Limits, addresses: Sequence[str]) -> None:
        self.lobby, self.limits = lobby, limits
        self._solutions = Solutions()
        study = Study(self._solutions, limits)
        catalogue = {
            "presets": [_views.rules(variant) for variant in Variant.presets()],
            "levels": _opponents.levels(),
            "limits": dataclasses.asdict(limits),
            "addresses": list(addresses),
        }
        # Separate workers, so that the computer's moves never queue behind somebody's analysis.
        self._players = ThreadPoolExecutor(max(2, thread_count()), "ur-play")
        self._students = background(max(2, thread_count() // 2), "ur-study")
        self._handlers: dict[str, tuple[_Handler, ThreadPoolExecutor | None]] = {
            "catalogue": (lambda message: catalogue, None),
            "ping": (lambda message: {}, None),
            "rules": (_play.rules, None),
            "view": (_play.view, None),
            "arrange": (_play.arrange, None),
            "roll": (_play.roll, None),
            "move": (_play.move, None),
            "solve": (self._solutions.request, None),
            "host": (lobby.host, None),
            **dict.fromkeys(("commit", "reveal", "play", "resign", "rematch"), (lobby.act, None)),
            "reply": (functools.partial(_play.reply, solutions=self._solutions), self._players),
            "chance": (study.chance, self._players),
            "hint": (study.hint, self._players),
            "analyse": (study.analyse, self._students),
            "record": (study.record, self._students),
            "review": (study.review, self._students),
        }

    async def answer(self, visitor: Visitor, message: Message) -> Json:
        kind = message.text("type")
        if kind == "join":
            return self.lobby.join(visitor, message)
        if kind == "leave":
            self.lobby.leave(visitor)
            return {}
        if kind not in self._handlers:
            raise UrError(f"unknown type of message {shown(kind)}")
        handler, workers = self._handlers[kind]
        return handler(message) if workers is None else await asyncio.wrap_future(workers.submit(handler, message))

    def close(self) -> None:
        self._solutions.close()
        for workers in (self._players, self._students):
            workers.shutdown(wait=False, cancel_futures=True)
