"""Printing rankings and reviews."""

from typing import Any

import click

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
    words = [describe(state, choice.move) for choice in choices]
    lines = []
    for place, (text, choice) in enumerate(zip(words, choices, strict=True), 1):
        behind = 100 * (choices[0].win_chance - choice.win_chance)
        verdict = "forced" if len(choices) == 1 else "best" if place == 1 else f"{behind:.2f} points worse"
        lines.append(f"  {place}. {text:<{max(map(len, words))}}  wins {choice.win_chance:7.2%}  {verdict}")
    return lines
