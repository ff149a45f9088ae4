"""The open rooms: who is in each, its clock, and storing each change before anyone hears of it."""

import asyncio
import secrets
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, field

from ..errors import UrError
from ..rules import Side
from ..support.text import printable
from ._message import Json, Message
from ._room import Room
from ._store import Store
from .limits import Limits

_GONE = "there is no such game: its link is incomplete, or it has expired"


class GoneError(UrError):
    """The server has no such room, so asking again cannot help."""


@dataclass(eq=False)
class Client:
    """One page's presence. However much happens while it is slow to read, it is owed one message."""

    owed: asyncio.Event = field(default_factory=asyncio.Event)
    opened: "_OpenRoom | None" = None
    side: Side | None = None
    told: tuple[int, int] = (0, 0)
    """The number of the game, and how many of its plies, the page has been sent."""
    farewell: Json | None = None
    awake_for: str | None = None
    """The link of the last roll for which the page has spoken since both players committed."""


@dataclass(eq=False)
class _OpenRoom:
    """A room that is in memory."""

    room: Room
    clients: set[Client] = field(default_factory=set)
    clock: asyncio.TimerHandle | None = None

    @property
    def present(self) -> list[str]:
        return sorted(str(client.side) for client in self.clients if client.side)

    @property
    def held_up(self) -> bool:
        """Whether a page that is here and awake withholds its secret. One that is away or asleep has seen no roll."""
        side, link = self.room.withholding, self.room.link
        return side is not None and any(client.side is side and client.awake_for == link for client in self.clients)


class Lobby:
    """Used from the event loop alone, and never awaits, so that each change is whole."""

    def __init__(self, store: Store, limits: Limits) -> None:
        self._store, self._limits = store, limits
        self._open: dict[str, _OpenRoom] = {}

    def host(self, message: Message) -> Json:
        room = Room(secrets.token_urlsafe(16), message.variant(), self._limits.plies)
        room.sit(message.digest("token"), self._name(message))
        if self._store.count() >= self._limits.rooms:
            raise UrError(f"this server holds at most {self._limits.rooms} online games: try again when one expires")
        self._store.save(room)
        return {"room": room.id}

    def peek(self, message: Message) -> Json:
        """What a visitor is told before taking a seat."""
        opened = self._table(message)
        return {"variant": opened.room.variant.name, "names": opened.room.names, "present": opened.present}

    def join(self, client: Client, message: Message) -> Json:
        """Seats the client if it can, and sends it the room's news from now on."""
        token, name = message.digest("token"), self._name(message)
        self.leave(client)
        opened = self._table(message)
        self._change(opened, lambda room: room.sit(token, name))
        side = opened.room.side_of(token)
        alike = [other for other in opened.clients if other.side is side]
        if side is None and len(alike) >= self._limits.watchers:
            raise UrError(f"both seats are taken, and at most {self._limits.watchers} people may watch")
        client.opened, client.side, client.told, client.farewell = opened, side, (0, 0), None
        opened.clients.add(client)
        for earlier in alike if side else ():
            self._dismiss(earlier, "This game is open in another tab, or on another device.")
        self._publish(opened)
        return {}

    def leave(self, client: Client) -> None:
        if opened := client.opened:
            client.opened = client.awake_for = None
            opened.clients.discard(client)
            self._publish(opened)

    def hear(self, client: Client) -> None:
        """Notes that the page has just spoken."""
        if (opened := client.opened) and opened.room.committed:
            client.awake_for = opened.room.link
            if opened.held_up and not opened.clock:
                self._publish(opened)

    def act(self, message: Message) -> Json:
        """Something that only a seated player may do."""
        token, seal = message.digest("token"), message.digest("seal") if message.has("seal") else None

        def change(room: Room) -> None:
            side = room.side_of(token)
            if side is None:
                raise UrError("you have no seat in this game, and may only watch")
            match message.text("type"):
                case "commit":
                    room.commit(side, message.digest("link"), message.digest("commitment"))
                case "reveal":
                    room.reveal(side, message.digest("link"), message.digest("secret"))
                case "play":
                    room.play(side, message.digest("link"), message.text("move"), seal)
                case "resign":
                    room.resign(side, message.integer("number"))
                case "rematch":
                    room.rematch(side, message.integer("number"), seal)

        opened = self._table(message)
        self._change(opened, change)
        self._publish(opened)
        return {}

    def news(self, client: Client) -> Json | None:
        """The message that `client` is owed."""
        opened = client.opened
        if opened is None:
            farewell, client.farewell = client.farewell, None
            return farewell
        room, (number, plies) = opened.room, client.told
        client.told = room.number, len(room.plies)
        return {
            **room.news(plies if number == room.number else 0),
            "you": client.side and str(client.side),
            "present": opened.present,
            "seconds_left": opened.clock and opened.clock.when() - asyncio.get_running_loop().time(),
        }

    def expire(self) -> None:
        for room_id in self._store.expire():
            if opened := self._open.get(room_id):
                self._close(opened, "This game has expired.", gone=True)

    def _name(self, message: Message) -> str:
        return printable(message.text("name", self._limits.name_length))

    def _table(self, message: Message) -> _OpenRoom:
        room_id = message.text("room")
        if opened := self._open.get(room_id):
            return opened
        room = self._store.load(room_id)
        if room is None:
            raise GoneError(_GONE)
        return _OpenRoom(room)

    def _change(self, opened: _OpenRoom, change: Callable[[Room], object]) -> None:
        change(opened.room)
        try:
            self._store.save(opened.room)
        except sqlite3.Error:  # Memory is now ahead of the disk. Whoever joins again gets what the disk holds.
            self._close(opened, "The server could not store the game. Its disk may be full.")
            raise

    def _publish(self, opened: _OpenRoom) -> None:
        """Tells everyone present, runs the clock while a secret is withheld, and keeps the room while it is needed."""
        if opened.clock and not opened.held_up:
            opened.clock.cancel()
            opened.clock = None
        elif opened.held_up and not opened.clock:
            opened.clock = asyncio.get_running_loop().call_later(self._limits.reveal_seconds, self._time_out, opened)
        for client in opened.clients:
            client.owed.set()
        if opened.clients:
            self._open[opened.room.id] = opened
        else:
            self._open.pop(opened.room.id, None)

    def _time_out(self, opened: _OpenRoom) -> None:
        self._change(opened, Room.time_out)
        self._publish(opened)

    def _dismiss(self, client: Client, reason: str, gone: bool = False) -> None:
        if opened := client.opened:
            opened.clients.discard(client)
            client.opened, client.farewell = None, {"room": opened.room.id, "dismissed": reason, "gone": gone}
            client.owed.set()

    def _close(self, opened: _OpenRoom, reason: str, gone: bool = False) -> None:
        for client in list(opened.clients):
            self._dismiss(client, reason, gone)
        if opened.clock:
            opened.clock.cancel()
        self._open.pop(opened.room.id, None)
