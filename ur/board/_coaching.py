"""Puzzles, and a player's habits in the games that the page has kept."""

import statistics

from ..coach.habits import habits
from ..coach.puzzles import MAX_DIFFICULTY, Puzzle, puzzles
from ..errors import UrError
from ..reviews import review
from ..reviews.explanations import explanation
from ..reviews.themes import ADVICE, THEMES, checked_theme
from ..rules import Side, Variant
from ..search.engine import DEFAULT_DEPTH, analyse
from ..search.evaluators import resolve
from . import views
from ._analysis import QUICK_DEPTH, Analysis, judged, method_of, why
from ._records import Records
from .message import Json, Message

_MAX_GAMES = 100


def themes() -> list[Json]:
    return [{"name": theme, "title": theme.capitalize(), "advice": ADVICE[theme]} for theme in THEMES]


class Coaching:
    def __init__(self, analysis: Analysis, records: Records) -> None:
        self._analysis, self._records = analysis, records
        self._lacking: set[tuple[Variant, str | None, int | None]] = set()  # It takes seconds to find none of a kind.

    def puzzle(self, message: Message) -> Json:
        """The puzzle at a `position`, or a new one. Its moves are weighed as a hint's are, so that the two agree."""
        if message.has("position") and message.position().roll is None:
            raise UrError("this link is not whole: a puzzle's position ends with its roll")
        puzzle = Puzzle(message.position()) if message.has("position") else self._new_puzzle(message)
        state, evaluator = puzzle.state, self._analysis.evaluator(puzzle.state.variant)
        choices = analyse(state, evaluator=evaluator)
        moves = zip(judged(state, choices), choices, strict=True)
        return {
            "view": views.view(state),
            "difficulty": puzzle.difficulty,
            "theme": explanation(state, choices, None, "").theme,
            "why": why(state, choices),
            "moves": [{**told, "why": why(state, choices, choice.move)} for told, choice in moves],
            **method_of(None if resolve(evaluator, state.variant).exact else DEFAULT_DEPTH, evaluator),
        }

    def _new_puzzle(self, message: Message) -> Puzzle:
        """Of the `difficulty`, or else of the nearest that the `theme` has."""
        variant, seed = message.variant(), message.integer("seed")
        theme = checked_theme(message.text("theme")) if message.has("theme") else None
        wanted = message.integer("difficulty", 1, MAX_DIFFICULTY)

        def find(difficulty: int | None) -> Puzzle | None:
            if (variant, theme, difficulty) not in self._lacking:
                try:
                    return puzzles(variant, 1, seed, theme, difficulty)[0]
                except UrError:
                    self._lacking.add((variant, theme, difficulty))
            return None

        if not (anything := find(None)):
            raise UrError("these rules have no puzzles" + " on this theme" * bool(theme))
        nearest = sorted(range(1, MAX_DIFFICULTY + 1), key=lambda difficulty: abs(difficulty - wanted))
        return next(filter(None, map(find, nearest)), anything)

    def habits(self, message: Message) -> Json:
        """The report on `games`, oldest first. Each has the player's `side`, or else both count."""
        cancelled: list[bool] = []
        message.caller.on_cancel(lambda: cancelled.append(True))
        reviews, sides, listed = [], [], message.list("games", _MAX_GAMES)
        for done, kept in enumerate(map(Message, listed), 1):
            if cancelled:
                raise UrError("the report was cancelled")
            game = self._records.game(kept)
            found = review(game, evaluator=self._analysis.evaluator(game.variant), depth=QUICK_DEPTH)
            for side in [kept.side("side")] if kept.has("side") else Side:
                reviews.append(found)
                sides.append(side)
            message.caller.progress(done / len(listed))
        report = habits(reviews, sides)
        exact = all(found.depth is None for found in reviews)
        return {
            **report.as_dict(),
            "variant": statistics.mode(found.game.variant.name for found in reviews),
            # Not only those with one clear answer, since the page accepts any good move.
            "mistakes": [{"position": state.notation(), "theme": theme} for state, _, theme in report._mistakes],
            **method_of(None if exact else QUICK_DEPTH),
        }
