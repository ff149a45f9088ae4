"""Puzzles, and a player's habits in the games that the page has kept."""

from typing import Any

from ..coach.habit_figures import GameFigures, HabitFigures, Tally
from ..coach.habits import habits
from ..coach.puzzles import MAX_DIFFICULTY, Puzzle, puzzles
from ..errors import UrError
from ..records.fair_dice import digest
from ..reviews import Review
from ..reviews.explanations import explanation
from ..reviews.judge import Judge
from ..reviews.themes import ADVICE, THEMES, checked_theme
from ..rules import Side, Variant
from ..search.engine import DEFAULT_DEPTH
from ..search.judging import for_puzzles
from ..support.checks import shown
from . import views
from ._analysis import Analysis, judged, method_of, reason
from .message import Json, Message

_MAX_GAMES = 5000


def themes() -> list[Json]:
    return [{"name": theme, "title": theme.capitalize(), "advice": ADVICE[theme]} for theme in THEMES]


class Coaching:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._lacking: set[tuple[Variant, str | None, int | None]] = set()  # It takes seconds to find none of a kind.

    def puzzle(self, message: Message) -> Json:
        """The puzzle at a `position`, or a new one. Its moves are weighed as a hint's are, so that the two agree."""
        if message.has("position") and message.position().roll is None:
            raise UrError("this link is not whole: a puzzle's position ends with its roll")
        _check_judge(message.position().variant if message.has("position") else message.variant())
        puzzle = Puzzle(message.position()) if message.has("position") else self._new_puzzle(message)
        state, evaluator = puzzle.state, self._analysis.evaluator(puzzle.state.variant)
        judge = Judge(state.variant, evaluator, DEFAULT_DEPTH)
        choices = judge.analyse(state)
        moves = zip(judged(judge, state, choices), choices, strict=True)
        return {
            "view": views.view(state),
            "difficulty": puzzle.difficulty,
            "theme": explanation(state, choices, None, judge.method).theme,
            "moves": [{**told, **reason(judge, state, choices, choice.move)} for told, choice in moves],
            **method_of(judge.depth, evaluator),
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
            raise UrError("these rules have no puzzles on this theme" if theme else "these rules have no puzzles")
        nearest = sorted(range(1, MAX_DIFFICULTY + 1), key=lambda difficulty: abs(difficulty - wanted))
        return next(filter(None, map(find, nearest)), anything)

    def judge(self, message: Message) -> Json:
        """All that Games and Habits need of one game, by its review. The page keeps this, and asks only once."""
        found, method = self._analysis.reviewed(message)
        return {
            "length": len(found.plies),
            "moves": digest(*(f"{ply.state.notation()} {ply.move}" for ply in found.plies))[:16],
            "sides": {str(side): _judged_side(found, side) for side in Side},
            **method,
        }

    def habits(self, message: Message) -> Json:
        """The totals and the trend of `games`, oldest first. Each is the `figures` that `judge` gave for one side."""
        tally = Tally()
        tally.games = list(map(_game_figures, message.list("games", _MAX_GAMES)))
        report = HabitFigures("", tally, left_out={})
        totals = "games", "wins", "accuracy", "total_loss", "opponent_loss", "luck", "trend", "direction"
        return {**{name: getattr(report, name) for name in totals}, "by_game": report._by_game}


def _check_judge(variant: Variant) -> None:
    """Refuses as the library does, but in a player's words."""
    try:
        for_puzzles(variant)
    except UrError:
        raise UrError("puzzles under house rules need their perfect play, which has not been worked out") from None


def _judged_side(found: Review, side: Side) -> Json:
    report, plies = habits([found], side), [ply for ply in found.plies if ply.side is side]
    at_stake = sum(ply.after_roll - ply.choices[-1].win_chance for ply in plies)
    won = found.game.winner is side
    return {
        "accuracy": report.accuracy,
        "figures": [won, report.decisions, report.total_loss, at_stake, report.opponent_loss, report.luck],
        "themes": {row.pop("theme"): row for row in report.rows() if row["loss"]},
        # Not only those with one clear answer, since the page accepts any good move.
        "mistakes": [
            {"position": ply.state.notation(), "theme": ply.theme, "loss": ply.loss} for ply in plies if ply.verdict
        ],
    }


def _game_figures(row: Any) -> GameFigures:
    numbers = isinstance(row, list) and all(isinstance(each, int | float) and abs(each) < 1e6 for each in row)
    if not numbers or len(row) != len(GameFigures._fields) or (row[2] and not row[3]):  # Loss needs a stake.
        raise UrError(f"expected a game's figures, not {shown(row)}")
    return GameFigures(*row)
