"""The Royal Game of Ur: rules, a fast engine, an exact solver, matches and game review."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

try:
    _import_module("ur._core")
except ModuleNotFoundError as _error:
    raise ImportError(
        "ur's compiled core is not built for this Python. In the checkout, run `make build` and use "
        "`.venv/bin/python`, or build it for this one with `pip install --editable .`. After a plain `pip install .`, "
        "start Python in another directory, since the checkout hides the installed copy"
    ) from _error

from .errors import IllegalMoveError, NotationError, NotSolvedError, UrError
from .evaluation.choice import Choice
from .evaluation.classic import Classic
from .evaluation.evaluator import Evaluator, EvaluatorLike
from .rules import DARK, LIGHT, PASS, Dice, Move, Side, State, Variant, hit_chance, perft
from .search.engine import Engine, Stats, analyse, best_move, perfect_move, win_chance
from .support import pickles as _pickles

__version__ = "0.4.0"

_pickles.install()

# The upper layers load on first use, so that `import ur` stays quick. Names not in `__all__` are for pickles.
_LAZY = {
    "evaluation.batched": ("batched_evaluator",),
    "evaluation.net": ("Net",),
    "search.nodes": ("Node", "tree"),
    "solver": ("Solution", "solve"),
    "agents": ("LADDER", "Agent", "AgentLike", "agent"),
    "agents._agent": ("_Expert", "_Function", "_Heuristic", "_Level", "_Search"),
    "records": ("Ending", "Game", "Ply"),
    "agents.batching": ("Batched", "batched"),
    "measure.depth_report": ("DepthRows",),
    "measure.depth_row": ("DepthRow",),
    "measure.depths": ("compare_depths",),
    "exact.forecasts": ("Forecast", "forecast"),
    "exact.best_response": ("_BestResponse", "best_response"),
    "matches._game_log": ("GameLog",),
    "matches.match": ("match",),
    "measure.regret": ("Regret", "regret"),
    "matches.results": ("MatchError", "MatchResult"),
    "support.interval": ("Interval",),
    "matches.tournaments": ("Standing", "TournamentResult", "tournament"),
    "reviews": ("THEMES", "Explanation", "Review", "ReviewedPly", "Summary", "TurningPoint", "explain", "review"),
    "coach.habits": ("Habits", "habits"),
    "coach.puzzles": ("Puzzle", "puzzles"),
    "coach.openings": ("Openings", "openings"),
    "coach.rules_of_thumb": ("RulesOfThumb", "rules_of_thumb"),
    "training": ("train",),
}
_SUBPACKAGES = ("draw", "learning", "solver", "training")

if _TYPE_CHECKING:
    from . import draw as draw
    from . import learning as learning
    from . import solver as solver
    from . import training as training
    from .agents import LADDER, Agent, AgentLike, agent
    from .agents.batching import batched
    from .coach.habits import Habits, habits
    from .coach.openings import Openings, openings
    from .coach.puzzles import Puzzle, puzzles
    from .coach.rules_of_thumb import RulesOfThumb, rules_of_thumb
    from .evaluation.batched import batched_evaluator
    from .evaluation.net import Net
    from .exact.best_response import best_response
    from .exact.forecasts import Forecast, forecast
    from .matches.match import match
    from .matches.results import MatchError, MatchResult
    from .matches.tournaments import Standing, TournamentResult, tournament
    from .measure.depth_report import DepthRows
    from .measure.depth_row import DepthRow
    from .measure.depths import compare_depths
    from .measure.regret import Regret, regret
    from .records import Ending, Game, Ply
    from .reviews import THEMES, Explanation, Review, ReviewedPly, Summary, TurningPoint, explain, review
    from .search.nodes import Node, tree
    from .solver import Solution, solve
    from .support.interval import Interval
    from .training import train
else:

    def __getattr__(name: str) -> object:
        if name in _SUBPACKAGES:
            return _import_module(f"ur.{name}")
        for module, names in _LAZY.items():
            if name in names:
                return globals().setdefault(name, getattr(_import_module(f"ur.{module}"), name))
        raise AttributeError(f"module 'ur' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*__all__, "__version__"})


__all__ = [
    "DARK",
    "LADDER",
    "LIGHT",
    "PASS",
    "THEMES",
    "Agent",
    "AgentLike",
    "Choice",
    "Classic",
    "DepthRow",
    "DepthRows",
    "Dice",
    "Ending",
    "Engine",
    "Evaluator",
    "EvaluatorLike",
    "Explanation",
    "Forecast",
    "Game",
    "Habits",
    "IllegalMoveError",
    "Interval",
    "MatchError",
    "MatchResult",
    "Move",
    "Net",
    "Node",
    "NotSolvedError",
    "NotationError",
    "Openings",
    "Ply",
    "Puzzle",
    "Regret",
    "Review",
    "ReviewedPly",
    "RulesOfThumb",
    "Side",
    "Solution",
    "Standing",
    "State",
    "Stats",
    "Summary",
    "TournamentResult",
    "TurningPoint",
    "UrError",
    "Variant",
    "agent",
    "analyse",
    "batched",
    "batched_evaluator",
    "best_move",
    "best_response",
    "compare_depths",
    "explain",
    "forecast",
    "habits",
    "hit_chance",
    "match",
    "openings",
    "perfect_move",
    "perft",
    "puzzles",
    "regret",
    "review",
    "rules_of_thumb",
    "solve",
    "tournament",
    "train",
    "tree",
    "win_chance",
]
