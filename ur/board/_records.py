"""Games as the page holds them: a file that the player opened, or the plies that the page has kept."""

import base64
import datetime

from ..errors import UrError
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
        """The game in a `file`, with any `rules` that it needs, or the `game` that the page has kept."""
        if not message.has("file"):
            return self._replayed(message.part("game"))
        return self._loaded(self._file(message), message.text("rules") if message.has("rules") else None)

    def record(self, message: Message) -> Json:
        game = self.game(message)
        name = f"ur-{game.variant.name.partition(',')[0]}-{datetime.datetime.now():%Y%m%d-%H%M%S}.ur"
        return {"name": name, "text": game.dumps()}

    def open(self, message: Message) -> Json:
        """The `readings` of a file. RGN has one for each preset that it fits, or a `problem` that rules may mend."""
        data = self._file(message)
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
            advice = f"the board opens games of at most {self._limits.plies} plies: use `ur review` for this one"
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
