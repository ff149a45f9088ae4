"""Weighing positions and games: exactly where the rules are solved or small, and otherwise by search."""

from collections.abc import Sequence

from ..evaluation.choice import Choice
from ..evaluation.evaluator import Evaluator
from ..reviews import Review, review
from ..reviews.explanations import explanation
from ..reviews.figures import verdict_on
from ..reviews.judge import Judge
from ..reviews.reasons import Naming
from ..rules import LIGHT, Move, State, Variant
from ..search.engine import DEFAULT_DEPTH, Engine, win_chance
from ..search.evaluators import resolve
from ..search.judging import for_study
from ..support.text import plural
from . import views
from ._records import Records
from .limits import BoardLimits
from .message import Json, Message

QUICK_DEPTH = 3  # For the win-chance bar, and for reviewing a game of more than _LONG_GAME plies.
_LONG_GAME = 400
_MAX_REASON_SECONDS = 1  # The rolls in a reason repeat the search and cannot be cancelled, so a slower one omits them.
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
        judge = Judge(state.variant, self.evaluator(state.variant), DEFAULT_DEPTH)
        return judged(judge, state, judge.analyse(state))[0]

    def analyse(self, message: Message) -> Json:
        """The ranked `choices` of a position with its roll, or else the `rolls`, each with its best reply."""
        state = message.position()
        depth = message.integer("depth", 1, self._limits.depth)
        evaluator = self.evaluator(state.variant)
        solved = resolve(evaluator, state.variant).exact
        engine, seconds = Engine(evaluator, table_mb=0 if solved else 4), self._limits.search_seconds
        message.caller.on_cancel(engine._expire)
        choices, rolls = [], []
        if state.roll is None:
            chance, reached = engine.win_chance(state, depth, seconds=seconds / 2), engine.stats.depth
            if state.winner is None:
                rolls = _rolls(engine, state, reached or depth, seconds / 2)
        else:
            ranked = engine.analyse(state, depth, seconds=seconds)
            chance, reached = ranked[0].win_chance, engine.stats.depth
            judge = Judge(state.variant, evaluator, reached or depth)
            choices = judged(judge if engine.stats.seconds <= _MAX_REASON_SECONDS else judge.method, state, ranked)
        return {
            "light": chance if state.turn is LIGHT else 1 - chance,
            "choices": choices,
            "rolls": rolls,
            **method_of(None if solved or state.winner else reached, evaluator),
        }

    def review(self, message: Message) -> Json:
        found, method = self.reviewed(message)
        variant, report = found.game.variant, found.as_dict()
        judge = Judge(variant, self.evaluator(variant), found.depth or DEFAULT_DEPTH)
        for told, ply in zip(report["plies"], found.plies, strict=True):
            told.update(views.move(ply.state, ply.move), best=views.move(ply.state, ply.best))
            if ply.verdict:
                moves = judged(judge, ply.state, ply.choices, ply.move)
                told.update(reason=moves[0]["why"], named=moves[0]["named"], moves=moves)
        ending = found.game.ending
        return {**report, **method, "resigned": ending is not None and ending.reason == "resigned"}

    def reviewed(self, message: Message) -> tuple[Review, Json]:
        """The review of a game, and where its figures come from."""
        game = self._records.game(message)
        evaluator = self.evaluator(game.variant)
        found = review(game) if len(game.plies) <= _LONG_GAME else review(game, evaluator=evaluator, depth=QUICK_DEPTH)
        return found, method_of(found.depth, evaluator)


def _rolls(engine: Engine, state: State, depth: int, seconds: float) -> list[Json]:
    """Each roll with its `chance`, its best move, and the roller's `win_chance` after that."""
    odds, rows = state.variant._rolls, []
    for roll, chance in odds.items():
        move, wins = engine.analyse(state, depth, seconds=seconds / len(odds), roll=roll)[0]
        rows.append({**views.move(state.with_roll(roll), move), "roll": roll, "chance": chance, "win_chance": wins})
    return rows


def method_of(depth: int | None, evaluator: Evaluator | None = None) -> Json:
    """Where figures come from: a search to `depth`, or else the solution."""
    if depth is None:
        return {"exact": True, "method": "Exact, with perfect play."}
    net = ", with the net that you trained" if evaluator else ""
    return {"exact": False, "method": f"Estimated by looking {plural(depth, 'move')} ahead{net}."}


def judged(judge: Judge | str, state: State, choices: Sequence[Choice], versus: Move | None = None) -> list[Json]:
    """Each of the ranked moves, with how it would be judged. The best has its `reason` for beating `versus`."""
    losses = ((move, chance, choices[0].win_chance - chance) for move, chance in choices)
    moves = [
        {**views.move(state, move), "win_chance": chance, "loss": loss, "verdict": verdict_on(loss)}
        for move, chance, loss in losses
    ]
    if moves:
        moves[0].update(reason(judge, state, choices, versus))
    return moves


def reason(judge: Judge | str, state: State, choices: Sequence[Choice], versus: Move | None = None) -> Json:
    """`why` the best of the ranked moves beats `versus`, or else the runner-up, and the squares `named`, by side."""
    found = explanation(state, choices, versus, judge, _AS_ON_THE_PAGE)
    return {
        "why": found.text,
        "named": [[str(side), square] for side, square in found.squares],
        "versus": found.other and views.move(state, found.other),
    }
