"""Game review: weighs every roll and move."""

from collections.abc import Callable
from typing import Any, SupportsIndex

from ..errors import UrError
from ..evaluation.evaluator import EvaluatorLike
from ..records import Game
from ..rules import LIGHT
from ..search import evaluators
from ..search.engine import DEFAULT_TABLE_MB, Engine, limits
from ..solver import policy
from ..support.checks import shown
from ..support.naming import public
from .figures import ReviewedPly, ReviewFigures
from .reports import data, page, table


@public()
class Review(ReviewFigures):
    """What `review` finds. `str` gives it as a table."""

    def as_dict(self) -> dict[str, Any]:
        """Everything as plain data, ready for JSON."""
        return data.as_dict(self)

    def rows(self) -> list[dict[str, Any]]:
        """A flat dict for each ply, for a data frame."""
        return data.rows(self)

    def html(self) -> str:
        """One page, which needs no other file, with the graph and a board for each mistake."""
        return page.page([self])

    def __str__(self) -> str:
        return table.table(self)

    def _repr_html_(self) -> str:
        return table.for_notebook(self)

    def __repr__(self) -> str:
        return f"<ur.review of {len(self.plies)} plies by {self.method}>"


def review(
    game: Game,
    *,
    evaluator: EvaluatorLike = None,
    depth: SupportsIndex | None = None,
    progress: Callable[[float], None] | None = None,
) -> Review:
    """Weighs every roll and move of `game`.

    With neither `evaluator` nor `depth` it uses the solution. If there is none yet it solves the game's rules first,
    and tells `progress` the fraction done. With either, it weighs the moves as `analyse` does, and never solves.
    """
    if not isinstance(game, Game):
        raise UrError(f"expected a Game, not {shown(game)}; Game.load(path) reads one")
    if evaluator is None and depth is None:
        try:
            evaluator = policy.require(game.variant, policy.Wait.MINUTES, progress=progress)
        except UrError as error:
            raise UrError(f"{error}. A search needs no table: give a depth, such as 5") from None
    depth, _ = limits(depth, None)
    exact = evaluators.resolve(evaluator, game.variant).exact
    engine, plies = Engine(evaluator, table_mb=0 if exact else DEFAULT_TABLE_MB), []
    for number, (state, move, _) in enumerate(game.plies, 1):
        choices = tuple(engine.analyse(state, depth))
        played = next(choice.win_chance for choice in choices if choice.move == move)
        plies.append(ReviewedPly(number, state, move, choices, engine.win_chance(state.without_roll(), depth), played))
    name, reached = ("perfect", None) if exact else (evaluators.name_for(evaluator, game.variant), depth)
    return Review(game.copy(), name, reached, engine.win_chance(game.start, depth, side=LIGHT), tuple(plies))
