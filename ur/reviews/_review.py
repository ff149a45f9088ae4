"""Game review: weighs every roll and move."""

from collections.abc import Callable
from typing import Any, SupportsIndex

from ..display.formatting import Result
from ..display.notebook import Block
from ..errors import UrError
from ..evaluation.evaluator import EvaluatorLike
from ..records import Game
from ..rules import LIGHT
from ..search.judging import how_to_solve
from ..solver.on_demand import Wait
from ..support.checks import shown
from ..support.naming import public
from .figures import ReviewedPly, ReviewFigures
from .judge import Judge
from .reports import data, page, table


@public()
class Review(ReviewFigures, Result):
    """What `review` finds. `str` gives it as a table, and a notebook shows the totals and the mistakes.

    Attributes
    ----------
    game : Game
        A copy of the game.
    evaluator : str
        The name of what judged it.
    depth : int or None
        None when the figures come from the solution, and are exact.
    start_chance : float
        Light's, before the first roll.
    plies : tuple of ReviewedPly
        Every ply, with its luck and loss.
    advice : str
        How to get exact figures, if it searched only for want of a solution. Otherwise empty.
    """

    def as_dict(self) -> dict[str, Any]:
        """Everything as plain data: the JSON of `ur review --json`.

        Examples
        --------
        >>> ur.review(ur.Game("quick"), depth=1).as_dict()["result"]
        'unfinished'
        """
        return data.as_dict(self)

    def rows(self) -> list[dict[str, Any]]:
        """For a data frame: the plies of `as_dict()`, each with its player's `name` and without `moves`.

        Examples
        --------
        >>> game = ur.Game(start="quick 2/5 light 3")
        >>> ply = game.play("0-3")
        >>> [(row["move"], row["best"]) for row in ur.review(game, depth=1).rows()]
        [('0-3', '2-5')]
        """
        return data.rows(self)

    def html(self) -> str:
        """One page with the graph and a board for each mistake. It has no script, and loads nothing.

        Examples
        --------
        >>> ur.review(ur.Game("quick"), depth=1).html()
        '<!doctype html>...'
        """
        return page.page([self])

    def __str__(self) -> str:
        return table.table(self)

    def _blocks(self) -> list[Block]:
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

    With neither `evaluator` nor `depth` it uses the solution, if that is cached or takes only seconds to work out.
    Otherwise it searches, with a kept net where none ships, and says how to get exact figures. With either, it never
    solves.

    Parameters
    ----------
    game : Game
    evaluator : optional
        As for `best_move`. "perfect" or a `Solution` is exact.
    depth : int, optional
        Moves to look ahead: 5 by default.
    progress : callable, optional
        Called during a solve with the fraction done.

    Returns
    -------
    Review

    Examples
    --------
    >>> game = ur.Game(start="quick 8/0 light 1")
    >>> ply = game.play("8-9")
    >>> (mistake,) = ur.review(game, depth=3).mistakes
    >>> str(mistake.best), mistake.verdict
    ('0-1', 'mistake')
    """
    if not isinstance(game, Game):
        raise UrError(f"expected a Game, not {shown(game)}; Game.load(path) reads one")
    judge, plies = Judge(game.variant, evaluator, depth, Wait.SECONDS, progress=progress), []
    advice = ""
    if evaluator is None and depth is None and judge.depth is not None:
        advice = f"Exact figures need the solution: {how_to_solve(game.variant)}."
    for number, (state, move, _) in enumerate(game.plies, 1):
        choices = tuple(judge.analyse(state))
        played = next(choice.win_chance for choice in choices if choice.move == move)
        plies.append(ReviewedPly(number, state, move, choices, judge.win_chance(state.without_roll()), played))
        if plies[-1].verdict:
            plies[-1].explained(judge)
    return Review(game.copy(), judge.name, judge.depth, judge.win_chance(game.start, LIGHT), tuple(plies), advice)
