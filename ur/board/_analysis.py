"""Weighing positions and games: exactly where the rules are solved or small, and otherwise by search."""

import re

from ..evaluation.evaluator import Evaluator
from ..reviews import review
from ..reviews.figures import ReviewedPly
from ..rules import LIGHT, Variant
from ..search.engine import DEFAULT_DEPTH, Engine, analyse, win_chance
from ..search.evaluators import kept_net, resolve
from . import views
from ._records import Records
from .limits import BoardLimits
from .message import Json, Message
from .solutions import Solutions

_QUICK_DEPTH = 3  # For the win-chance bar, and for reviewing a game of more than _LONG_GAME plies.
_LONG_GAME = 400


class Analysis:
    def __init__(self, solutions: Solutions, records: Records, limits: BoardLimits) -> None:
        self._solutions, self._records, self._limits = solutions, records, limits

    def _evaluator(self, variant: Variant) -> Evaluator | None:
        """The solution, else a net that the user has kept. None is the default."""
        return self._solutions.for_study(variant) or kept_net(variant)

    def chance(self, message: Message) -> Json:
        state = message.position()
        return {"light": win_chance(state, _QUICK_DEPTH, evaluator=self._evaluator(state.variant), side=LIGHT)}

    def hint(self, message: Message) -> Json:
        state = message.position()
        best = analyse(state, evaluator=self._evaluator(state.variant))[0]
        return {**views.move(state, best.move), "win_chance": best.win_chance}

    def analyse(self, message: Message) -> Json:
        state = message.position()
        depth = message.integer("depth", 1, self._limits.depth)
        evaluator = self._evaluator(state.variant)
        solved = resolve(evaluator, state.variant).exact
        engine, seconds = Engine(evaluator, table_mb=0 if solved else 4), self._limits.search_seconds
        message.caller.on_cancel(engine._expire)
        if state.roll is None:
            choices, chance = [], engine.win_chance(state, depth, seconds=seconds)
        else:
            choices = engine.analyse(state, depth, seconds=seconds)
            chance = choices[0].win_chance
        exact = solved or state.winner is not None
        return {
            "light": chance if state.turn is LIGHT else 1 - chance,
            "choices": [{**views.move(state, move), "win_chance": value} for move, value in choices],
            **_method(None if exact else engine.stats.depth, evaluator),
        }

    def review(self, message: Message) -> Json:
        game = self._records.game(message)
        depth = DEFAULT_DEPTH if len(game.plies) <= _LONG_GAME else _QUICK_DEPTH
        evaluator = self._evaluator(game.variant)
        found = review(game, evaluator=evaluator, depth=depth)
        report = found.as_dict()
        for told, ply in zip(report["plies"], found.plies, strict=True):
            best = views.move(ply.state, ply.best)
            reason = told["reason"]
            for move in (ply.best, ply.move) if reason else ():
                reason = re.sub(rf"\b{move}\b", views.move(ply.state, move)["label"], reason)
            told.update(views.move(ply.state, ply.move), best=best, reason=reason, moves=_alternatives(ply))
        return {**report, **_method(found.depth, evaluator)}


def _method(depth: int | None, evaluator: Evaluator | None) -> Json:
    """Where figures come from: a search to `depth`, or else the solution."""
    if depth is None:
        return {"exact": True, "method": "Exact, with perfect play."}
    net = ", with the net that you trained" if evaluator else ""
    return {"exact": False, "method": f"Estimated by looking {depth} move{'s' * (depth > 1)} ahead{net}."}


def _alternatives(ply: ReviewedPly) -> list[Json]:
    """How each legal move would have been judged."""
    others = (ply._replace(move=move, win_chance=chance) for move, chance in ply.choices)
    return [
        {"move": str(other.move), "win_chance": other.win_chance, "loss": other.loss, "verdict": other.verdict}
        for other in others
    ]
