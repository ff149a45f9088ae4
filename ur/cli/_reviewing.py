"""What `ur review` and `ur play` share: reviewing with a progress bar, and printing the table in colour."""

from typing import Any

import click

from .._evaluators import Evaluator
from ..games._report.table import table
from ..games.game import Game
from ..games.review import Review, review
from ._progress import progress_bar

_STYLES: dict[str, dict[str, Any]] = {
    "heading": {"bold": True},
    "inaccuracy": {"fg": "yellow"},
    "mistake": {"fg": "magenta"},
    "blunder": {"fg": "red", "bold": True},
}


def reviewed(game: Game, evaluator: Evaluator = None, depth: int | None = None) -> Review:
    """As `ur.review`, showing the progress of any solve."""
    with progress_bar(f"Solving {game.variant}, once") as progress:
        return review(game, evaluator=evaluator, depth=depth, progress=progress)


def echo_review(found: Review, *, every_ply: bool) -> None:
    """Prints the table."""
    click.echo(table(found, every_ply=every_ply, paint=lambda text, role: click.style(text, **_STYLES[role])))
