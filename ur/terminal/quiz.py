"""Puzzles at the keyboard: asking, grading and explaining."""

from collections.abc import Sequence
from contextlib import suppress

import click

from ..coach.puzzles import MAX_DIFFICULTY, Puzzle
from ..errors import UrError
from ..reviews.explanations import wrapped
from ..reviews.reasons import lead_in_words
from ..rules import Move
from ..support.text import plural
from ._prompts import ask


def quiz(puzzles: Sequence[Puzzle], source: str) -> None:
    """Sets each puzzle until the player quits or the input ends, and gives the score. `source` says where from."""
    methods = " and ".join(dict.fromkeys(puzzle.method for puzzle in puzzles))
    click.echo(wrapped(f"{plural(len(puzzles), 'puzzle')} {source}, judged by {methods}."))
    results = []
    with suppress(EOFError):
        for number, puzzle in enumerate(puzzles, 1):
            title = f"Puzzle {number}, difficulty {puzzle.difficulty} of {MAX_DIFFICULTY}: {puzzle.state.notation()}"
            click.echo(f"\n{click.style(title, bold=True)}\n{puzzle}")
            for move in puzzle.state.legal_moves():
                click.echo(f"  {click.style(f'{move.src:>2}', fg='green', bold=True)}  {puzzle.state.describe(move)}")
            results.append(_grade(puzzle, _answer(puzzle)))
    click.echo(f"\nYou solved {sum(results)} of {len(results)}.")


def _answer(puzzle: Puzzle) -> Move | None:
    """A legal move, or None to be shown the answer. Quitting is an EOFError, as the end of the input is."""
    while True:
        text = ask("Your move (or hint, show, quit): ").lower()
        if text in ("q", "quit", "exit"):
            raise EOFError
        if text in ("s", "show", "skip"):
            return None
        if text in ("h", "hint"):
            click.echo(f"The theme is: {puzzle.theme}.")
        elif text:
            try:
                return puzzle.state.parse_move(text)
            except UrError as error:
                click.echo(f"{error}.")


def _grade(puzzle: Puzzle, move: Move | None) -> bool:
    why = puzzle.grade(move or puzzle.best)
    right = move in puzzle.answers
    if move is None:
        verdict = ""
    elif right:
        verdict = click.style("Close enough! " if why.loss else "Right! ", fg="green")
    else:
        verdict = click.style("No. ", fg="red")
    click.echo(f"{verdict}The best move is {why.best}, {lead_in_words(why.margin)} above {why.other}.")
    click.echo(wrapped(why.text))
    return right
