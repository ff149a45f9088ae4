"""The Royal Game of Ur: rules, a fast engine, an exact solver, matches and game review."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

try:
    _import_module("ur._core")
except ModuleNotFoundError as _error:
    raise ImportError(
        "ur's compiled core is not built for this Python. In the checkout, run `make build` and use "
        "`.venv/bin/python`, or install it with `pip install .` and import it from another directory."
    ) from _error

from .choice import Choice
from .dice import Dice
from .engine import Engine, analyse, best_move, win_chance
from .errors import IllegalMoveError, NotationError, NotSolvedError, UrError
from .evaluation.classic import Classic
from .side import DARK, LIGHT, Side
from .state import PASS, Move, State, hit_chance, perft
from .variant import Variant

__version__ = "0.1.0"

# The upper layers load on first use, so that `import ur` stays quick.
_LAZY = {
    "solve": "solver",
    "Solution": "solver",
    "Game": "games.game",
    "review": "games.review",
    "agent": "games.agents",
    "LADDER": "games.agents",
    "match": "games.matches",
    "MatchError": "games.results",
    "tournament": "games.tournaments",
    "compare_depths": "games.depths",
    "regret": "games.regret",
    "Net": "evaluation.net",
    "train": "training",
}
_SUBPACKAGES = ("draw", "learning", "solver", "training")

if _TYPE_CHECKING:
    from . import draw as draw
    from . import learning as learning
    from . import solver as solver
    from . import training as training
    from .evaluation.net import Net
    from .games.agents import LADDER, agent
    from .games.depths import compare_depths
    from .games.game import Game
    from .games.matches import match
    from .games.regret import regret
    from .games.results import MatchError
    from .games.review import review
    from .games.tournaments import tournament
    from .solver import Solution, solve
    from .training import train
else:

    def __getattr__(name: str) -> object:
        if name in _SUBPACKAGES:
            return _import_module(f"ur.{name}")
        if name not in _LAZY:
            raise AttributeError(f"module 'ur' has no attribute {name!r}")
        value = globals()[name] = getattr(_import_module(f"ur.{_LAZY[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*__all__, "__version__"})


__all__ = [
    "DARK",
    "LADDER",
    "LIGHT",
    "PASS",
    "Choice",
    "Classic",
    "Dice",
    "Engine",
    "Game",
    "IllegalMoveError",
    "MatchError",
    "Move",
    "Net",
    "NotSolvedError",
    "NotationError",
    "Side",
    "Solution",
    "State",
    "UrError",
    "Variant",
    "agent",
    "analyse",
    "best_move",
    "compare_depths",
    "hit_chance",
    "match",
    "perft",
    "regret",
    "review",
    "solve",
    "tournament",
    "train",
    "win_chance",
]
