"""The open rooms: who is in each, its clock, and storing each change before anyone hears of it."""

import asyncio
import secrets
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, field

from ...board.message import Json, Message
from ...errors import UrError
from ...rules import Side
from ...support.text import printable
from ..limits import Limits
from .room import Room
from .store import Store

_GONE = "there is no such game: its link is incomplete, or it has expired"


class GoneError(UrError):
    """The server has no such room, so asking again cannot help."""


@dataclass(eq=False)
class Client:
    """One page's presence. However much happens while it is slow to read, it is owed one message."""

    owed: asyncio.Event = field(default_factory=asyncio.Event)
    open_room: "_OpenRoom | None" = None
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
        open_room = self._find_room(message)
        return {"variant": open_room.room.variant.name, "names": open_room.room.names, "present": open_room.present}

    def join(self, client: Client, message: Message) -> Json:
        """Seats the client if it can, and sends it the room's news from now on."""
        token, name = message.digest("token"), self._name(message)
        self.leave(client)
        open_room = self._find_room(message)
        self._change(open_room, lambda room: room.sit(token, name))
        side = open_room.room.side_of(token)
        alike = [other for other in open_room.clients if other.side is side]
        if side is None and len(alike) >= self._limits.watchers:
            raise UrError(f"both seats are taken, and at most {self._limits.watchers} people may watch")
        client.open_room, client.side, client.told, client.farewell = open_room, side, (0, 0), None
        open_room.clients.add(client)
        for earlier in alike if side else ():
            self._dismiss(earlier, "This game is open in another tab, or on another device.")
        self._publish(open_room)
        return {}

    def leave(self, client: Client) -> None:
        if open_room := client.open_room:
            client.open_room = client.awake_for = None
            open_room.clients.discard(client)
            self._publish(open_room)

    def hear(self, client: Client) -> None:
        """Notes that the page has just spoken."""
        if (open_room := client.open_room) and open_room.room.committed:
            client.awake_for = open_room.room.link
            if open_room.held_up and not open_room.clock:
                self._publish(open_room)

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

        open_room = self._find_room(message)
        self._change(open_room, change)
        self._publish(open_room)
        return {}

    def news(self, client: Client) -> Json | None:
        """The message that `client` is owed."""
        open_room = client.open_room
        if open_room is None:
            farewell, client.farewell = client.farewell, None
            return farewell
        room, (number, plies) = open_room.room, client.told
        client.told = room.number, len(room.plies)
        return {
            **room.news(plies if number == room.number else 0),
            "you": client.side and str(client.side),
            "present": open_room.present,
            "seconds_left": open_room.clock and open_room.clock.when() - asyncio.get_running_loop().time(),
        }

    def expire(self) -> None:
        for room_id in self._store.expire():
            if open_room := self._open.get(room_id):
                self._close(open_room, "This game has expired.", gone=True)

    def _name(self, message: Message) -> str:
        return printable(message.text("name", self._limits.name_length))

    def _find_room(self, message: Message) -> _OpenRoom:
        room_id = message.text("room")
        if open_room := self._open.get(room_id):
            return open_room
        room = self._store.load(room_id)
        if room is None:
            raise GoneError(_GONE)
        return _OpenRoom(room)

    def _change(self, open_room: _OpenRoom, change: Callable[[Room], object]) -> None:
        change(open_room.room)
        try:
            self._store.save(open_room.room)
        except sqlite3.Error:  # Memory is now ahead of the disk. Whoever joins again gets what the disk holds.
            self._close(open_room, "The server could not store the game. Its disk may be full.")
            raise

    def _publish(self, open_room: _OpenRoom) -> None:
        """Tells everyone present, runs the clock while a secret is withheld, and keeps the room while it is needed."""
        if open_room.clock and not open_room.held_up:
            open_room.clock.cancel()
            open_room.clock = None
        elif open_room.held_up and not open_room.clock:
            open_room.clock = asyncio.get_running_loop().call_later(
                self._limits.reveal_seconds, self._time_out, open_room
            )
        for client in open_room.clients:
            client.owed.set()
        if open_room.clients:
            self._open[open_room.room.id] = open_room
        else:
            self._open.pop(open_room.room.id, None)

    def _time_out(self, open_room: _OpenRoom) -> None:
        self._change(open_room, Room.time_out)
        self._publish(open_room)

    def _dismiss(self, client: Client, reason: str, gone: bool = False) -> None:
        if open_room := client.open_room:
            open_room.clients.discard(client)
            client.open_room, client.farewell = None, {"room": open_room.room.id, "dismissed": reason, "gone": gone}
            client.owed.set()

    def _close(self, open_room: _OpenRoom, reason: str, gone: bool = False) -> None:
        for client in list(open_room.clients):
            self._dismiss(client, reason, gone)
        if open_room.clock:
            open_room.clock.cancel()
        self._open.pop(open_room.room.id, None)
