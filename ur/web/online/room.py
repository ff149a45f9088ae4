"""Two seats and the series of games played from them. The room relays the dice and enforces the rules."""

import hmac
from typing import NamedTuple

from ...board import views
from ...board.message import Json
from ...errors import UrError
from ...records import Game, fair_dice
from ...records.fair_dice import Throw
from ...rules import DARK, LIGHT, PASS, Move, Side, State, Variant
from ...rules.deadlock import DEADLOCK, deadlocked

FALSE_REVEAL = "revealed a secret that does not match the commitment"
WITHHELD = "did not reveal a secret in time"

_UNNAMED = {LIGHT: "Host", DARK: "Guest"}

_Seals = dict[str, str | None]  # By the name of the side.


class LateError(UrError):
    """The game is not at the step that the message is for, as when a page repeats one after a restart."""


class Seat(NamedTuple):
    name: str
    lock: str
    """The digest of the token that opens it."""


class Room:
    """The host sits as light. Sending the same thing twice does no harm, as a page does so after it reconnects.

    A move and a request for a rematch come with a seal, which the room only keeps and shows. By it, a player's page
    knows the player's own acts, though it has forgotten them or another device made them.
    """

    def __init__(self, room_id: str, variant: Variant, most_plies: int) -> None:
        self.id = room_id
        self.variant = variant
        self.seats: dict[Side, Seat] = {}
        self.devices: dict[Side, str] = {}
        """The browser that last took each seat."""
        self._most_plies = most_plies
        self._earlier_wins = dict.fromkeys(Side, 0)
        self._begin(1, {})

    def _begin(self, number: int, consents: _Seals) -> None:
        self.number, self._consents = number, consents
        self.game = Game(start=State(self.variant, turn=LIGHT if number % 2 else DARK))
        # Unique, and no clue to the room's link, so that a record can be shared.
        self.game_id = f"{fair_dice.digest('room', self.id)[:32]}-{number}"
        self._start = self.game.start.notation()
        self.link = fair_dice.first_link(self.game_id, self.game.start)
        self.throw = Throw()
        self.plies: list[Json] = []
        self._rematch: _Seals = {}

    def side_of(self, token: str) -> Side | None:
        lock = fair_dice.digest("seat", token)
        return next((side for side, seat in self.seats.items() if hmac.compare_digest(seat.lock, lock)), None)

    def sit(self, token: str, name: str) -> Side | None:
        """The token's own seat, which keeps its name, or else the first free one. None is for an onlooker."""
        if side := self.side_of(token):
            return side
        if side := next((side for side in Side if side not in self.seats), None):
            self.seats[side] = Seat(name or _UNNAMED[side], fair_dice.digest("seat", token))
        return side

    def rename(self, side: Side, name: str) -> None:
        self.seats[side] = self.seats[side]._replace(name=name or _UNNAMED[side])

    def commit(self, side: Side, link: str, commitment: str) -> None:
        self._check_current(link)
        if self.throw.commitments.setdefault(side, commitment) != commitment:
            raise UrError("a commitment cannot be replaced")

    def reveal(self, side: Side, link: str, secret: str) -> None:
        self._check_current(link)
        if not self.committed:
            raise LateError("a secret is revealed only when both players have committed")
        if side in self.throw.secrets:
            if self.throw.secrets[side] != secret:
                raise UrError("a secret cannot be replaced")
            return
        self.throw.secrets[side] = secret
        if self.throw.liar(link):
            self.game.end("forfeited", side, note=FALSE_REVEAL)
        elif self.throw.complete:
            self._roll()
            if self.game.state.legal_moves() == (PASS,):
                self._make(PASS)

    def play(self, side: Side, link: str, move: str, seal: str | None) -> None:
        self._check_current(link)
        if side is not self.game.state.turn:
            raise UrError("it is not your turn")
        if not self.throw.complete:
            raise LateError("you must roll before moving")
        self._make(self.game.state.parse_move(move), seal)

    def resign(self, side: Side, number: int) -> None:
        if number == self.number and not self.game.over:
            self.game.resign(side)

    def call_off(self, number: int) -> None:
        """Ends the game with no result. The lobby knows when that is allowed."""
        if number == self.number and not self.game.over:
            why = "after a player's long absence" if self.begun else "before its first move"
            self.game.end("abandoned", note=f"the game was called off {why}")

    def rematch(self, side: Side, number: int, seal: str | None) -> None:
        if number != self.number:
            return
        if not self.game.over:
            raise UrError("a rematch comes after the game")
        self._rematch[str(side)] = seal
        if len(self._rematch) == len(Side):
            self._earlier_wins = self._wins()
            self._begin(number + 1, self._rematch)

    def withdraw_rematch(self, side: Side, number: int) -> None:
        if number == self.number:
            self._rematch.pop(str(side), None)

    @property
    def full(self) -> bool:
        return len(self.seats) == len(Side)

    @property
    def begun(self) -> bool:
        """Whether a piece has moved in this game."""
        return any(ply["dst"] for ply in self.plies)

    @property
    def names(self) -> dict[str, str]:
        """Each page calls its own player "You", so nobody else can go by that."""
        names = {side: seat.name for side, seat in self.seats.items()}
        return {str(side): _UNNAMED[side] if name.lower() == "you" else name for side, name in names.items()}

    @property
    def committed(self) -> bool:
        """Whether both players have committed to the roll in progress."""
        return len(self.throw.commitments) == len(Side)

    @property
    def withholding(self) -> Side | None:
        """The side whose secret alone is awaited."""
        awaited = [side for side in Side if side not in self.throw.secrets]
        return awaited[0] if len(awaited) == 1 and not self.game.over else None

    def time_out(self) -> None:
        if side := self.withholding:
            self.game.end("forfeited", side, note=WITHHELD)

    def _check_current(self, link: str) -> None:
        if not self.full:
            raise UrError("the game begins when both seats are taken")
        if self.game.over:
            raise LateError(f"the game is over: {self.game.result}")
        if link != self.link:
            raise LateError("that turn has passed")

    def _roll(self) -> None:
        self.game.roll(self.throw.roll(self.variant, self.link))

    def _make(self, move: Move, seal: str | None = None) -> None:
        state = self.game.play(move).state
        self.plies.append({**views.ply(state, move), "note": self.throw.note(), "seal": seal})
        self.link, self.throw = fair_dice.next_link(self.link, state.roll, move), Throw()
        if move == PASS and deadlocked(self.game.state):
            self.game.end("abandoned", note=DEADLOCK)
        elif len(self.plies) >= self._most_plies and not self.game.over:
            self.game.end("abandoned", note=f"an online game has at most {self._most_plies} plies")

    def _wins(self) -> dict[Side, int]:
        return {side: wins + (self.game.winner is side) for side, wins in self._earlier_wins.items()}

    def _ending(self) -> Json | None:
        ending = self.game.ending
        return ending and {"reason": ending.reason, "loser": ending.loser and str(ending.loser), "note": ending.note}

    def news(self, since: int) -> Json:
        """What anyone in the room may know, with the plies from number `since` on."""
        # A secret stays here until the other has come, so that nobody sees a roll and then withholds it.
        public = self.throw.complete or self.game.over
        return {
            "room": self.id,
            "game": self.game_id,
            "number": self.number,
            "start": self._start,
            "names": self.names,
            "score": {str(side): wins for side, wins in self._wins().items()},
            "since": since,
            "plies": self.plies[since:],
            "note": (self.throw if public else Throw(self.throw.commitments)).note(),
            "revealed": [str(side) for side in self.throw.secrets],
            "view": views.view(self.game.state),
            "ending": self._ending(),
            "winner": self.game.winner and str(self.game.winner),
            "rematch": sorted(self._rematch),
            "consents": self._consents,
        }

    def facts(self) -> Json:
        """All that `restored` needs besides the plies. The store's schema version covers this form."""
        return {
            "variant": self.variant.name,
            "seats": {str(side): seat for side, seat in self.seats.items()},
            "devices": {str(side): device for side, device in self.devices.items()},
            "wins": {str(side): wins for side, wins in self._earlier_wins.items()},
            "number": self.number,
            "note": self.throw.note(),
            "ending": self._ending(),
            "rematch": self._rematch,
            "consents": self._consents,
        }

    @staticmethod
    def restored(room_id: str, facts: Json, plies: list[tuple[str, str, str | None]], most_plies: int) -> "Room":
        """The room with these `facts`, whose game has these moves, notes and seals."""
        room = Room(room_id, Variant.named(facts["variant"]), most_plies)
        room.seats = {Side(side): Seat(*seat) for side, seat in facts["seats"].items()}
        room.devices = {Side(side): device for side, device in facts.get("devices", {}).items()}
        room._earlier_wins = {Side(side): wins for side, wins in facts["wins"].items()}
        room._begin(facts["number"], facts["consents"])
        room._rematch = facts["rematch"]
        for move, note, seal in plies:
            room.throw = Throw.from_note(note)
            room._roll()
            room._make(room.game.state.parse_move(move), seal)
        room.throw = Throw.from_note(facts["note"])
        if room.throw.complete and not room.throw.liar(room.link):
            room._roll()
        if facts["ending"] and not room.game.over:
            room.game.end(**facts["ending"])
        return room
