"""Printing rankings and reviews."""

from typing import Any

import click

from ..display.formatting import percentage
from ..display.tables import text_lines
from ..evaluation.choice import Choice
from ..reviews import Review
from ..reviews.reports.table import table
from ..rules import State
from ..rules.words import describe

_STYLES: dict[str, dict[str, Any]] = {
    "heading": {"bold": True},
    "inaccuracy": {"fg": "yellow"},
    "mistake": {"fg": "magenta"},
    "blunder": {"fg": "red", "bold": True},
}


def echo_review(found: Review, *, every_ply: bool) -> None:
    """Prints the table."""
    click.echo(table(found, every_ply=every_ply, paint=lambda text, role: click.style(text, **_STYLES[role])))


def ranked_moves(state: State, choices: list[Choice]) -> list[str]:
    """One line a move, best first."""
    rows = []
    for place, (move, chance) in enumerate(choices, 1):
        behind = 100 * (choices[0].win_chance - chance)
        verdict = "forced" if len(choices) == 1 else "best" if place == 1 else f"{behind:.2f} points worse"
        rows.append([f"{place}. {describe(state, move)}", f"wins {percentage(chance, 2)}", verdict])
    return [f"  {line}" for line in text_lines(rows, left=(0, 2))]
