"""Weighing positions and games: exactly where the rules are solved or small, and otherwise by search."""

from collections.abc import Sequence

from ..evaluation.choice import Choice
from ..evaluation.evaluator import Evaluator
from ..reviews import Review, review
from ..reviews.explanations import explanation
from ..reviews.figures import verdict_on
from ..reviews.reasons import Naming
from ..rules import LIGHT, Move, State, Variant
from ..search.engine import DEFAULT_DEPTH, Engine, analyse, win_chance
from ..search.evaluators import resolve
from ..search.judging import for_study
from ..support.text import plural
from . import views
from ._records import Records
from .limits import BoardLimits
from .message import Json, Message

QUICK_DEPTH = 3  # For the win-chance bar, and for reviewing a game of more than _LONG_GAME plies.
_LONG_GAME = 400
_AS_ON_THE_PAGE = Naming(lambda state, move: views.move(state, move)["name"], lambda state, square: f"square {square}")


class Analysis:
    def __init__(self, records: Records, limits: BoardLimits) -> None:
        self._records, self._limits = records, limits

    def evaluator(self, variant: Variant) -> Evaluator | None:
        """The solution, else a net that the user has kept. None is the default."""
        return for_study(variant)

    def chance(self, message: Message) -> Json:
        state = message.position()
        return {"light": win_chance(state, QUICK_DEPTH, evaluator=self.evaluator(state.variant), side=LIGHT)}

    def hint(self, message: Message) -> Json:
        state = message.position()
        choices = analyse(state, evaluator=self.evaluator(state.variant))
        return judged(state, choices)[0]

    def analyse(self, message: Message) -> Json:
        state = message.position()
        depth = message.integer("depth", 1, self._limits.depth)
        evaluator = self.evaluator(state.variant)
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
            "choices": judged(state, choices),
            **method_of(None if exact else engine.stats.depth, evaluator),
        }

    def review(self, message: Message) -> Json:
        found, method = self.reviewed(message)
        report = found.as_dict()
        for told, ply in zip(report["plies"], found.plies, strict=True):
            told.update(views.move(ply.state, ply.move), best=views.move(ply.state, ply.best))
            if ply.verdict:
                moves = judged(ply.state, ply.choices, ply.move)
                told.update(reason=moves[0]["why"], named=moves[0]["named"], moves=moves)
        return {**report, **method}

    def reviewed(self, message: Message) -> tuple[Review, Json]:
        """The review of a game, and where its figures come from."""
        game = self._records.game(message)
        depth = DEFAULT_DEPTH if len(game.plies) <= _LONG_GAME else QUICK_DEPTH
        evaluator = self.evaluator(game.variant)
        found = review(game, evaluator=evaluator, depth=depth)
        return found, method_of(found.depth, evaluator)


def method_of(depth: int | None, evaluator: Evaluator | None = None) -> Json:
    """Where figures come from: a search to `depth`, or else the solution."""
    if depth is None:
        return {"exact": True, "method": "Exact, with perfect play."}
    net = ", with the net that you trained" if evaluator else ""
    return {"exact": False, "method": f"Estimated by looking {plural(depth, 'move')} ahead{net}."}


def judged(state: State, choices: Sequence[Choice], versus: Move | None = None) -> list[Json]:
    """Each of the ranked moves, with how it would be judged. The best has its `reason` for beating `versus`."""
    losses = ((move, chance, choices[0].win_chance - chance) for move, chance in choices)
    moves = [
        {**views.move(state, move), "win_chance": chance, "loss": loss, "verdict": verdict_on(loss)}
        for move, chance, loss in losses
    ]
    if moves:
        moves[0].update(reason(state, choices, versus))
    return moves


def reason(state: State, choices: Sequence[Choice], versus: Move | None = None) -> Json:
    """`why` the best of the ranked moves beats `versus`, or else the runner-up, and the mover's squares `named`."""
    found = explanation(state, choices, versus, "", _AS_ON_THE_PAGE)
    return {
        "why": found.text,
        "named": [square for _, square in found.squares],
        "versus": found.other and views.move(state, found.other),
    }
