"""What `ur review` and `ur play` share: finding a solution, and printing the table."""

import io
import sys
from typing import Any

import click

from ..errors import NotSolvedError, UrError
from ..games._report.table import table
from ..games.review import Review
from ..solver import Solution, cached, solve
from ..solver._ranking import ranker
from ..variant import Variant
from ._progress import progress_bar

_SOLVED_AT_ONCE = 300_000  # positions

_STYLES: dict[str, dict[str, Any]] = {
    "heading": {"bold": True},
    "inaccuracy": {"fg": "yellow"},
    "mistake": {"fg": "magenta"},
    "blunder": {"fg": "red", "bold": True},
}


def solved(variant: Variant, instead: str) -> Solution:
    """The solution, with a progress bar if it has to be made. `instead` is the option for rules too large."""
    with progress_bar(f"Solving {variant}, once") as progress:
        try:
            return solve(variant, progress=progress)
        except UrError as error:
            raise UrError(f"{error}. Try {instead}, which needs no table") from None


def solution_at_hand(variant: Variant) -> Solution | None:
    """The solution, if nobody has to wait for it."""
    if ranker(variant).positions <= _SOLVED_AT_ONCE:
        return solve(variant)
    try:
        return cached(variant)
    except NotSolvedError:
        return None


def tolerate_any_text() -> None:
    """A name or a key that the terminal's encoding lacks becomes a question mark, not an error."""
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def echo_review(found: Review, *, every_ply: bool) -> None:
    """Prints the table."""
    click.echo(table(found, every_ply=every_ply, paint=lambda text, role: click.style(text, **_STYLES[role])))
