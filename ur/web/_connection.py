"""One page's socket: its requests are answered in order, within the limits, and its room's news is pushed."""

import asyncio
import contextlib
import json
import logging
import sqlite3
import time

from starlette.websockets import WebSocket, WebSocketDisconnect

from ..errors import UrError
from ._dispatcher import Dispatcher
from ._lobby import Client, GoneError
from ._message import Json, Message
from ._room import LateError

_PENALTY_SECONDS = 0.02

_log = logging.getLogger("ur.web")


class Connection:
    def __init__(self, socket: WebSocket, dispatcher: Dispatcher) -> None:
        self._socket, self._dispatcher, self._limits = socket, dispatcher, dispatcher.limits
        self._client = Client()
        self._allowance, self._counted = float(self._limits.message_burst), time.monotonic()

    async def serve(self) -> None:
        pusher = asyncio.create_task(self._push())
        try:
            while (event := await self._socket.receive())["type"] == "websocket.receive":
                reply = await self._answer(event.get("text") or "")
                await self._send({**reply, **self._news()})
                # A page with many messages waiting takes its turn with the others, or after them if it sends too many.
                await asyncio.sleep(_PENALTY_SECONDS if self._allowance < 1 else 0)
        finally:
            pusher.cancel()
            self._dispatcher.lobby.leave(self._client)

    async def _push(self) -> None:
        while await self._client.owed.wait():
            if news := self._news():
                await self._send(news)

    def _news(self) -> Json:
        """Any news that the page is owed. It rides on a reply where it can, since each send costs the most."""
        if not self._client.owed.is_set():
            return {}
        self._client.owed.clear()
        news = self._dispatcher.lobby.news(self._client)
        return {"news": news} if news else {}

    async def _send(self, message: Json) -> None:
        text = json.dumps(message, separators=(",", ":"))
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):  # The page has gone, and `serve` will hear so.
            await self._socket.send_text(text)

    def _within_rate(self) -> bool:
        now = time.monotonic()
        earned = (now - self._counted) * self._limits.messages_a_second
        self._allowance, self._counted = min(self._allowance + earned, self._limits.message_burst), now
        if self._allowance < 1:
            return False
        self._allowance -= 1
        return True

    async def _answer(self, text: str) -> Json:
        reply: Json = {}
        within_rate = self._within_rate()
        try:
            if len(text.encode()) > self._limits.message_bytes:
                raise UrError(f"a message may have at most {self._limits.message_bytes:,} bytes")
            message = Message.parse(text)
            reply["id"] = message.integer("id")
            if not within_rate:
                reply["busy"] = True
                raise UrError(f"a page may send at most {self._limits.messages_a_second:g} messages a second")
            reply["result"] = await self._dispatcher.answer(self._client, message)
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
        return reply
