"""Weighing positions and games: exactly where the rules are solved, and otherwise by search."""

import base64
import contextlib
import datetime

from ..errors import UrError
from ..records import Game, fair_dice
from ..reviews import review
from ..rules import LIGHT, Side
from ..search.engine import DEFAULT_DEPTH, Engine, analyse, win_chance
from ..support.text import printable
from . import _views
from ._message import Json, Message
from ._solutions import Solutions
from .limits import Limits

_QUICK_DEPTH = 3  # For the win-chance bar, and for reviewing a game of more than _LONG_GAME plies.
_LONG_GAME = 400


class Analysis:
    def __init__(self, solutions: Solutions, limits: Limits) -> None:
        self._solutions, self._limits = solutions, limits

    def chance(self, message: Message) -> Json:
        state = message.position()
        return {"light": win_chance(state, _QUICK_DEPTH, evaluator=self._solutions.find(state.variant), side=LIGHT)}

    def hint(self, message: Message) -> Json:
        state = message.position()
        best = analyse(state, evaluator=self._solutions.find(state.variant))[0]
        return {**_views.move(state, best.move), "win_chance": best.win_chance}

    def analyse(self, message: Message) -> Json:
        state = message.position()
        depth = message.integer("depth", 1, self._limits.depth)
        solution = self._solutions.find(state.variant)
        engine, seconds = Engine(solution, table_mb=0 if solution else 4), self._limits.search_seconds
        if state.roll is None:
            choices, chance = [], engine.win_chance(state, depth, seconds=seconds)
        else:
            choices = engine.analyse(state, depth, seconds=seconds)
            chance = choices[0].win_chance
        exact = solution is not None or state.winner is not None
        return {
            "light": chance if state.turn is LIGHT else 1 - chance,
            "choices": [{**_views.move(state, move), "win_chance": value} for move, value in choices],
            "exact": exact,
            "judge": "Exact, with perfect play."
            if exact
            else f"An estimate, from a search to depth {engine.stats.depth}.",
        }

    def record(self, message: Message) -> Json:
        game = self._game(message)
        name = f"ur-{game.variant.name.partition(',')[0]}-{datetime.datetime.now():%Y%m%d-%H%M%S}.ur"
        return {"name": name, "text": game.dumps()}

    def review(self, message: Message) -> Json:
        game = self._game(message)
        depth = DEFAULT_DEPTH if len(game.plies) <= _LONG_GAME else _QUICK_DEPTH
        found = review(game, evaluator=self._solutions.find(game.variant), depth=depth)
        report = found.as_dict()
        for told, ply in zip(report["plies"], found.plies, strict=True):
            told.update(_views.move(ply.state, ply.move), best=_views.move(ply.state, ply.best))
        return report

    def _game(self, message: Message) -> Game:
        """The game in a `file`, given in base64, or the `game` that the page has kept."""
        game = self._loaded(message) if message.has("file") else self._replayed(message.part("game"))
        if len(game.plies) > self._limits.plies:
            raise UrError(f"the board opens games of at most {self._limits.plies} plies: use `ur review` for this one")
        return game

    def _loaded(self, message: Message) -> Game:
        try:
            data = base64.b64decode(message.text("file", self._limits.message_bytes), validate=True)
        except UrError:
            raise
        except ValueError:
            raise UrError("a file must be sent in base64") from None
        if message.has("variant"):  # The rules that the player has chosen, for RGN, which names none.
            with contextlib.suppress(UrError):
                return Game.loads(data, message.variant())
        return Game.loads(data)

    def _replayed(self, kept: Message) -> Game:
        names = {str(side): printable(kept.text(str(side))) if kept.has(str(side)) else "" for side in Side}
        game = Game(start=kept.position("start"), light=names["light"], dark=names["dark"])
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
