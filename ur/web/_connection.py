"""One page's socket: its requests are answered in order, within the limits, and its room's news is pushed.

A study, which may take seconds, is the exception. It is answered on the side, and never if a `cancel` or another study
comes first.

A socket can die unnoticed, as when a phone changes networks. So a page that falls silent is sent heartbeats, even while
a slow request holds up its others. It answers each with a ping, and connects again if it hears nothing at all.
"""

import asyncio
import contextlib
import json
import logging
import sqlite3
import time
from collections.abc import Iterator

from starlette.websockets import WebSocket, WebSocketDisconnect

from ..board.message import Json, Message
from ..errors import UrError
from ._dispatcher import Dispatcher
from .online.lobby import Client, GoneError
from .online.room import LateError

_PENALTY_SECONDS = 0.02

_log = logging.getLogger("ur.web")


class Connection:
    def __init__(self, socket: WebSocket, dispatcher: Dispatcher) -> None:
        self._socket, self._dispatcher, self._limits = socket, dispatcher, dispatcher.limits
        self._client = Client()
        self._study: asyncio.Task[None] | None = None
        self._allowance, self._heard = float(self._limits.message_burst), time.monotonic()

    async def serve(self) -> None:
        pusher, heartbeat = asyncio.create_task(self._push()), asyncio.create_task(self._beat())
        try:
            while (event := await self._socket.receive())["type"] == "websocket.receive":
                await self._take(event.get("text") or "")
                # A page with many messages waiting takes its turn with the others, or after them if it sends too many.
                await asyncio.sleep(_PENALTY_SECONDS if self._allowance < 1 else 0)
        finally:
            pusher.cancel()
            heartbeat.cancel()
            self._drop_study()
            self._dispatcher.lobby.disconnect(self._client)

    async def _beat(self) -> None:
        interval = self._limits.heartbeat_seconds
        while True:
            silence = time.monotonic() - self._heard
            if silence >= 2 * interval:
                self._dispatcher.lobby.mark_asleep(self._client)
            if silence >= interval:
                await self._send({"heartbeat": True})
            await asyncio.sleep(interval - silence % interval)

    async def _push(self) -> None:
        while await self._client.owed.wait():
            if news := self._news():
                await self._send(news)

    def _news(self) -> Json:
        """Any news that the page is owed. It rides on a reply where it can, since each send costs the most."""
        news = self._dispatcher.lobby.news(self._client)
        return {"news": news} if news else {}

    async def _send(self, message: Json) -> None:
        text = json.dumps(message, separators=(",", ":"))
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):  # The page has gone, and `serve` will hear so.
            await self._socket.send_text(text)

    def _within_rate(self) -> bool:
        now = time.monotonic()
        earned = (now - self._heard) * self._limits.messages_a_second
        self._allowance, self._heard = min(self._allowance + earned, self._limits.message_burst), now
        if self._allowance < 1:
            return False
        self._allowance -= 1
        return True

    async def _take(self, text: str) -> None:
        reply: Json = {}
        within_rate = self._within_rate()
        self._dispatcher.lobby.hear(self._client)
        with _refusals(reply):
            if len(text.encode()) > self._limits.message_bytes:
                raise UrError(f"a message may have at most {self._limits.message_bytes:,} bytes")
            message = Message.parse(text)
            reply["id"] = message.integer("id")
            if not within_rate:
                reply["busy"] = True
                raise UrError(f"a page may send at most {self._limits.messages_a_second:g} messages a second")
            kind = message.text("type")
        if "error" in reply:
            return await self._send(reply)
        study = self._dispatcher.is_study(kind)
        if study or kind == "cancel":
            self._drop_study()
        if study:
            self._study = asyncio.create_task(self._answer(message, reply))
        else:
            await self._answer(message, reply)

    def _drop_study(self) -> None:
        if self._study:
            self._study.cancel()

    async def _answer(self, message: Message, reply: Json) -> None:
        with _refusals(reply):
            reply["result"] = await self._dispatcher.answer(self._client, message)
        await self._send({**reply, **self._news()})


@contextlib.contextmanager
def _refusals(reply: Json) -> Iterator[None]:
    """Puts any error into `reply`."""
    try:
        yield
    except LateError as error:
        reply.update(error=str(error), late=True)
    except GoneError as error:
        reply.update(error=str(error), gone=True)
    except UrError as error:
        reply["error"] = str(error)
    except sqlite3.Error as error:
        reply["error"] = f"the server cannot use its store of games: {error}"
    except Exception:
        _log.exception("A request failed")
        reply["error"] = "the server failed: its terminal says why"
