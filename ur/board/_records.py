"""Games as the page holds them: a file that the player opened, or the plies that the page has kept."""

import base64
import contextlib
import re
import zlib

from ..errors import FormatError, UrError
from ..records import Game, fair_dice, formats
from ..records.game import continued
from ..rules import Side, Variant
from ..support.text import printable
from .limits import BoardLimits
from .message import Json, Message


class Records:
    def __init__(self, limits: BoardLimits) -> None:
        self._limits = limits

    def game(self, message: Message) -> Game:
        """The game in a `file`, with any `rules` that it needs, or the `game` that the page has kept.

        The side that is named by `you` is called so.
        """
        if message.has("file"):
            game = self._loaded(self._file(message), message.text("rules") if message.has("rules") else None)
        else:
            game = self._replayed(message.part("game"))
        if message.has("you"):
            game.tags[str(message.side("you"))] = "you"
        return game

    def record(self, message: Message) -> Json:
        """The `text` to download, and how its `name` begins. `date` is when the page kept the game."""
        game = self.game(message)
        name = f"ur-{game.variant.name.partition(',')[0]}"
        if message.has("date") and not message.has("file"):
            game.tags["Date"] = message.text("date")
            name += "-" + message.text("date").partition(" ")[0]
        return {"name": name, "text": game.dumps()}

    def pack(self, message: Message) -> Json:
        """A game for a link: its record without the plies' numbers and sides, compressed, in URL-safe base64."""
        text = re.sub(r"(?m)^\d+\. (light|dark) +(?=\d)", "", self.game(message).dumps())
        return {"packed": base64.urlsafe_b64encode(zlib.compress(text.encode(), 9)).decode().rstrip("=")}

    def unpack(self, message: Message) -> Json:
        """The `file` that a link holds, and its `reading`."""
        packed, stream = message.text("packed", self._limits.message_bytes), zlib.decompressobj()
        with contextlib.suppress(ValueError, zlib.error):
            data = stream.decompress(base64.urlsafe_b64decode(packed + "=="), self._limits.file_bytes)
        if not stream.eof:
            raise UrError("this link does not hold a whole game. It may have been cut short: ask for it again")
        return {"file": base64.b64encode(data).decode(), "reading": _summary(self._loaded(data, None))}

    def open(self, message: Message) -> Json:
        """The `readings` of a file. RGN has one for each preset that it fits, or a `problem` that rules may mend."""
        try:
            return self._readings(self._file(message), message)
        except FormatError:  # The library's advice on formats is for programmers.
            raise UrError("this file is not a saved game, or it has been damaged or cut short") from None

    def _readings(self, data: bytes, message: Message) -> Json:
        if not formats.is_rgn(data):
            return {"readings": [_summary(self._loaded(data, None))]}
        games, errors = {}, []
        for rules in [message.text("rules")] if message.has("rules") else [None, *map(str, Variant.presets())]:
            try:
                game = self._loaded(data, rules)
                games[game.variant] = game
            except formats.TooLongError:
                raise
            except UrError as error:
                errors.append(str(error))
        return {"readings": list(map(_summary, games.values()))} if games else {"problem": errors[0]}

    def _file(self, message: Message) -> bytes:
        text = message.text("file", self._limits.message_bytes)
        try:
            return base64.b64decode(text, validate=True)
        except ValueError:
            raise UrError("a file must be sent in base64") from None

    def _loaded(self, data: bytes, rules: str | None) -> Game:
        """`rules` are a variant's name, or the position from which the game began."""
        variant, start = (None, rules) if rules and "/" in rules else (rules, None)
        try:
            return continued(formats.loads(data, variant, start, self._limits.plies), seed=None)
        except formats.TooLongError:
            advice = f"the board opens games of at most {self._limits.plies:,} moves, and this one is longer"
            raise formats.TooLongError(advice) from None

    def _replayed(self, kept: Message) -> Game:
        names = {str(side): printable(kept.text(str(side))) if kept.has(str(side)) else "" for side in Side}
        game = Game(start=kept.position("start").without_roll(), light=names["light"], dark=names["dark"])
        if kept.has("id"):
            game.tags.update({fair_dice.SCHEME_TAG: fair_dice.SCHEME, fair_dice.GAME_TAG: kept.text("id")})
        for ply in (*map(Message, kept.list("plies", self._limits.plies)), kept):
            if ply.has("note") and ply.text("note") != fair_dice.Throw().note():
                game.note = ply.text("note")
            if ply.has("roll"):
                game.roll(ply.integer("roll"))
            if ply is not kept:
                game.play(ply.text("move"))
        if kept.has("ending") and not game.over:
            ending = kept.part("ending")
            loser = ending.side("loser") if ending.has("loser") else None
            game.end(ending.text("reason"), loser, note=ending.text("note") if ending.has("note") else "")
        return game


def _summary(game: Game) -> Json:
    return {
        "variant": game.variant.name,
        "start": game.start.notation(),
        "names": {str(side): printable(game.name(side)) for side in Side},
        "winner": game.winner and str(game.winner),
        "plies": len(game.plies),
    }
