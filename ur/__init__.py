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
    "tournament": "games.matches",
    "compare_depths": "games.depths",
    "regret": "games.regret",
    "train": "training",
}

if _TYPE_CHECKING:
    from .games.agents import LADDER, agent
    from .games.game import Game
    from .games.review import review
    from .solver import Solution, solve
else:

    def __getattr__(name: str) -> object:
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
    "Move",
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
    "hit_chance",
    "perft",
    "review",
    "solve",
    "win_chance",
]
