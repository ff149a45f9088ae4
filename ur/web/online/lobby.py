"""The open rooms: who is in each, its clock, and storing each change before anyone hears of it."""

import asyncio
import secrets
import sqlite3
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from ...board.message import Json, Message
from ...errors import UrError
from ...rules import Side
from ...support.text import printable
from ..limits import Limits
from .room import LateError, Room
from .store import Store

_GONE = "there is no such game: its link is incomplete, has expired or was withdrawn"
_ELSEWHERE = "This game is open in another tab, or on another device."


class GoneError(UrError):
    """The server has no such room, so asking again cannot help."""


@dataclass(eq=False)
class Client:
    """One page. However much happens while it is slow to read, it is owed one message for each room."""

    visits: dict[str, "_Visit"] = field(default_factory=dict)
    """By the room's id."""
    pending: dict[str, "_Visit"] = field(default_factory=dict)
    """The visits for which it is owed a message."""
    owed: asyncio.Event = field(default_factory=asyncio.Event)
    asleep: bool = False


@dataclass(eq=False)
class _Visit:
    """One page's presence in one room."""

    client: Client
    open_room: "_OpenRoom"
    side: Side | None
    moved: bool
    """Whether it took the seat from another device, and has not been told so."""
    told: tuple[int, int] = (0, 0)
    """The number of the game, and how many of its plies, the page has been sent."""
    farewell: Json | None = None
    awake_for: str | None = None
    """The link of the last roll for which the page has spoken since both players committed."""

    def notify(self) -> None:
        self.client.pending[self.open_room.room.id] = self
        self.client.owed.set()


@dataclass(eq=False)
class _OpenRoom:
    """A room that is in memory."""

    room: Room
    visits: set[_Visit] = field(default_factory=set)
    clock: asyncio.TimerHandle | None = None

    def players(self, *, asleep: bool) -> list[str]:
        return sorted(str(visit.side) for visit in self.visits if visit.side and visit.client.asleep == asleep)

    @property
    def held_up(self) -> bool:
        """Whether a page that is here and awake withholds its secret. One that is away or asleep has seen no roll."""
        side, link = self.room.withholding, self.room.link
        return side is not None and any(visit.side is side and visit.awake_for == link for visit in self.visits)


class Lobby:
    """Used from the event loop alone, and never awaits, so that each change is whole."""

    def __init__(self, store: Store, limits: Limits) -> None:
        self._store, self._limits = store, limits
        self._open: dict[str, _OpenRoom] = {}
        self._away_since: dict[str, dict[Side, float]] = {}
        """By the room's id. It outlasts the last visit but not the server, so an outage counts against nobody."""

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
        room = open_room.room
        return {"variant": room.variant.name, "names": room.names, "present": open_room.players(asleep=False)}

    def join(self, client: Client, message: Message) -> Json:
        """Seats the client if it can, and sends it the room's news from now on.

        With `resume`, the page is joining by itself, as after a lost connection. That never takes a seat that is free,
        or that another device has taken since.
        """
        token, device, name = message.digest("token"), message.digest("device"), self._name(message)
        self.leave(client, message)
        open_room = self._find_room(message)
        room = open_room.room
        if len(client.visits) >= self._limits.rooms_a_page:
            raise UrError(f"a page may be in at most {self._limits.rooms_a_page} online games: reload it")

        def take_seat(room: Room) -> None:
            if side := room.sit(token, name):
                room.devices[side] = device

        side = room.side_of(token)
        moved = side is not None and room.devices.get(side, device) != device
        if not message.has("resume"):
            self._change(open_room, take_seat)
            side = room.side_of(token)
        elif moved:
            raise UrError(_ELSEWHERE)
        alike = [other for other in open_room.visits if other.side is side]
        if side is None and len(alike) >= self._limits.watchers:
            raise UrError(f"both seats are taken, and at most {self._limits.watchers} people may watch")
        client.visits[room.id] = visit = _Visit(client, open_room, side, moved)
        open_room.visits.add(visit)
        for earlier in alike if side else ():
            self._dismiss(earlier, _ELSEWHERE)
        self._publish(open_room)
        return {}

    def leave(self, client: Client, message: Message) -> Json:
        self._leave(client, message.text("room"))
        return {}

    def disconnect(self, client: Client) -> None:
        for room_id in list(client.visits):
            self._leave(client, room_id)

    def hear(self, client: Client) -> None:
        """Notes that the page is awake. Called before its message is acted on, so a commitment starts no clock."""
        woken, client.asleep = client.asleep, False
        for visit in client.visits.values():
            open_room = visit.open_room
            if open_room.room.committed:
                visit.awake_for = open_room.room.link
            if woken or (open_room.held_up and not open_room.clock):
                self._publish(open_room)

    def mark_asleep(self, client: Client) -> None:
        """Notes that the page has stopped answering, though its socket is open."""
        if not client.asleep:
            client.asleep = True
            for visit in client.visits.values():
                visit.awake_for = None
                self._publish(visit.open_room)

    def withdraw_invitation(self, client: Client, message: Message) -> Json:
        """Deletes a room that nobody has joined."""
        open_room, _ = self._seat(client, message)
        if open_room.room.full:
            raise LateError("the invitation has been accepted")
        self._store.delete(open_room.room)
        self._close(open_room, "The invitation was withdrawn.", gone=True)
        return {}

    def act(self, client: Client, message: Message) -> Json:
        """Something that only the page that holds a seat may do."""
        seal = message.digest("seal") if message.has("seal") else None
        open_room, side = self._seat(client, message)

        def change(room: Room) -> None:
            match message.text("type"):
                case "commit":
                    room.commit(side, message.digest("link"), message.digest("commitment"))
                case "reveal":
                    room.reveal(side, message.digest("link"), message.digest("secret"))
                case "play":
                    room.play(side, message.digest("link"), message.text("move"), seal)
                case "resign":
                    room.resign(side, message.integer("number"))
                case "call_off":
                    if self._call_off_in(room, side) != 0:
                        raise LateError("only a game with no move, or whose other player has long been away, ends so")
                    room.call_off(message.integer("number"))
                case "rematch":
                    room.rematch(side, message.integer("number"), seal)
                case "withdraw_rematch":
                    room.withdraw_rematch(side, message.integer("number"))
                case "rename":
                    room.rename(side, self._name(message))

        self._change(open_room, change)
        self._publish(open_room)
        return {}

    def news(self, client: Client) -> Json | None:
        """The next message that `client` is owed, if any."""
        if len(client.pending) <= 1:
            client.owed.clear()
        if not client.pending:
            return None
        visit = client.pending.pop(next(iter(client.pending)))
        if visit.farewell:
            return visit.farewell
        open_room, room = visit.open_room, visit.open_room.room
        (number, plies), moved = visit.told, visit.moved
        visit.told, visit.moved = (room.number, len(room.plies)), False
        return {
            **room.news(plies if number == room.number else 0),
            "you": visit.side and str(visit.side),
            "moved": moved,
            "present": open_room.players(asleep=False),
            "asleep": open_room.players(asleep=True),
            "seconds_left": open_room.clock and open_room.clock.when() - asyncio.get_running_loop().time(),
            "call_off_in": visit.side and self._call_off_in(room, visit.side),
        }

    def expire(self) -> None:
        for room_id in self._store.expire():
            self._away_since.pop(room_id, None)
            if open_room := self._open.get(room_id):
                self._close(open_room, "This game has expired.", gone=True)

    def _seat(self, client: Client, message: Message) -> tuple[_OpenRoom, Side]:
        visit = client.visits.get(message.text("room"))
        if visit is None:
            raise LateError("this page is not in that game")
        if visit.side is None:
            raise UrError("you have no seat in this game, and may only watch")
        return visit.open_room, visit.side

    def _call_off_in(self, room: Room, side: Side) -> float | None:
        """The seconds until `side` may end the game with no result, or None if waiting will not allow it."""
        if room.game.over or not room.full:
            return None
        if not room.begun:
            return 0
        since = self._away_since[room.id].get(side.other)
        return None if since is None else max(0, since + self._limits.away_seconds - time.monotonic())

    def _note_absences(self, open_room: _OpenRoom) -> None:
        room, present = open_room.room, open_room.players(asleep=False)
        known = self._away_since.get(room.id, {})
        away = (side for side in room.seats if str(side) not in present)
        self._away_since[room.id] = {side: known.get(side, time.monotonic()) for side in away}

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
        self._note_absences(open_room)
        for visit in open_room.visits:
            visit.notify()
        if open_room.visits:
            self._open[open_room.room.id] = open_room
        else:
            self._open.pop(open_room.room.id, None)

    def _time_out(self, open_room: _OpenRoom) -> None:
        self._change(open_room, Room.time_out)
        self._publish(open_room)

    def _leave(self, client: Client, room_id: str) -> None:
        client.pending.pop(room_id, None)
        if visit := client.visits.pop(room_id, None):
            visit.open_room.visits.remove(visit)
            self._publish(visit.open_room)

    def _dismiss(self, visit: _Visit, reason: str, gone: bool = False) -> None:
        room_id = visit.open_room.room.id
        visit.open_room.visits.remove(visit)
        del visit.client.visits[room_id]
        visit.farewell = {"room": room_id, "dismissed": reason, "gone": gone}
        visit.notify()

    def _close(self, open_room: _OpenRoom, reason: str, gone: bool = False) -> None:
        for visit in list(open_room.visits):
            self._dismiss(visit, reason, gone)
        if open_room.clock:
            open_room.clock.cancel()
        self._open.pop(open_room.room.id, None)
        self._away_since.pop(open_room.room.id, None)
