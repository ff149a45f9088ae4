"""The open rooms: who is in each, its clock, and storing each change before anyone hears of it."""

import asyncio
import secrets
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, field

from .._reading import printable
from ..errors import UrError
from ..side import Side
from ._limits import Limits
from ._message import Json, Message
from ._room import Room
from ._store import Store

_GONE = "there is no such game: its link is incomplete, or it has expired"


class GoneError(UrError):
    """The server has no such room, so asking again cannot help."""


@dataclass(eq=False)
class Visitor:
    """One page's presence. However much happens while it is slow to read, it is owed one message."""

    owed: asyncio.Event = field(default_factory=asyncio.Event)
    table: "_Table | None" = None
    side: Side | None = None
    told: tuple[int, int] = (0, 0)
    """The number of the game, and how many of its plies, the page has been sent."""
    farewell: Json | None = None


@dataclass(eq=False)
class _Table:
    """A room that is in memory."""

    room: Room
    visitors: set[Visitor] = field(default_factory=set)
    clock: asyncio.TimerHandle | None = None


class Lobby:
    """Used from the event loop alone, and never awaits, so that each change is whole."""

    def __init__(self, store: Store, limits: Limits) -> None:
        self._store, self._limits = store, limits
        self._tables: dict[str, _Table] = {}

    def host(self, message: Message) -> Json:
        room = Room(secrets.token_urlsafe(16), message.variant(), self._limits.plies)
        room.sit(message.digest("token"), self._name(message))
        if self._store.count() >= self._limits.rooms:
            raise UrError(f"this server holds at most {self._limits.rooms} online games: try again when one expires")
        self._store.save(room)
        return {"room": room.id}

    def join(self, visitor: Visitor, message: Message) -> Json:
        """Seats the visitor if it can, and sends it the room's news from now on."""
        token, name = message.digest("token"), self._name(message)
        self.leave(visitor)
        table = self._table(message)
        self._change(table, lambda room: room.sit(token, name))
        side = table.room.side_of(token)
        alike = [other for other in table.visitors if other.side is side]
        if side is None and len(alike) >= self._limits.watchers:
            raise UrError(f"both seats are taken, and at most {self._limits.watchers} people may watch")
        visitor.table, visitor.side, visitor.told, visitor.farewell = table, side, (0, 0), None
        table.visitors.add(visitor)
        for earlier in alike if side else ():
            self._dismiss(earlier, "This game is open in another tab.")
        self._publish(table)
        return {}

    def leave(self, visitor: Visitor) -> None:
        if table := visitor.table:
            visitor.table = None
            table.visitors.discard(visitor)
            self._publish(table)

    def act(self, message: Message) -> Json:
        """Something that only a seated player may do."""
        token = message.digest("token")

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
                    room.play(side, message.digest("link"), message.text("move"))
                case "resign":
                    room.resign(side, message.integer("number"))
                case "rematch":
                    room.rematch(side, message.integer("number"))

        table = self._table(message)
        self._change(table, change)
        self._publish(table)
        return {}

    def news(self, visitor: Visitor) -> Json | None:
        """The message that `visitor` is owed."""
        table = visitor.table
        if table is None:
            farewell, visitor.farewell = visitor.farewell, None
            return farewell
        room, (number, plies) = table.room, visitor.told
        visitor.told = room.number, len(room.plies)
        return {
            **room.news(plies if number == room.number else 0),
            "you": visitor.side and str(visitor.side),
            "present": sorted(str(other.side) for other in table.visitors if other.side),
            "seconds_left": table.clock and table.clock.when() - asyncio.get_running_loop().time(),
        }

    def expire(self) -> None:
        for room_id in self._store.expire():
            if table := self._tables.get(room_id):
                self._close(table, "This game has expired.", gone=True)

    def _name(self, message: Message) -> str:
        return printable(message.text("name", self._limits.name_length))

    def _table(self, message: Message) -> _Table:
        room_id = message.text("room")
        if table := self._tables.get(room_id):
            return table
        room = self._store.load(room_id)
        if room is None:
            raise GoneError(_GONE)
        return _Table(room)

    def _change(self, table: _Table, change: Callable[[Room], object]) -> None:
        change(table.room)
        try:
            self._store.save(table.room)
        except sqlite3.Error:  # Memory is now ahead of the disk. Whoever joins again gets what the disk holds.
            self._close(table, "The server could not store the game. Its disk may be full.")
            raise

    def _publish(self, table: _Table) -> None:
        """Tells everyone present, runs the clock while a secret is withheld, and keeps the room while it is needed."""
        if table.clock and not table.room.withholding:
            table.clock.cancel()
            table.clock = None
        elif table.room.withholding and not table.clock:
            table.clock = asyncio.get_running_loop().call_later(self._limits.reveal_seconds, self._time_out, table)
        for visitor in table.visitors:
            visitor.owed.set()
        if table.visitors or table.clock:
            self._tables[table.room.id] = table
        else:
            self._tables.pop(table.room.id, None)

    def _time_out(self, table: _Table) -> None:
        self._change(table, Room.time_out)
        self._publish(table)

    def _dismiss(self, visitor: Visitor, reason: str, gone: bool = False) -> None:
        if table := visitor.table:
            table.visitors.discard(visitor)
            visitor.table, visitor.farewell = None, {"room": table.room.id, "dismissed": reason, "gone": gone}
            visitor.owed.set()

    def _close(self, table: _Table, reason: str, gone: bool = False) -> None:
        for visitor in list(table.visitors):
            self._dismiss(visitor, reason, gone)
        if table.clock:
            table.clock.cancel()
        self._tables.pop(table.room.id, None)
