"""`ur solve`: perfect play for a variant."""

import os
import time

import click

from ..console.progress import progress_bar
from ..console.solving import announce
from ..errors import NotSolvedError, UrError
from ..rules import State, Variant
from ..solver import Solution, solve
from ..solver.cache import PRECISIONS, open_table
from ..solver.formats import rgu
from ..solver.solution import names_rgu
from ..support.cpu import MAX_THREADS
from ..support.memory import size_in_words
from ..support.text import without_controls
from ._options import variant_argument
from ._outputs import TABLE, check_output


@click.command()
@variant_argument
@click.option("--threads", "-t", type=click.IntRange(1, MAX_THREADS), help="By default, one a core.")
@click.option(
    "--precision",
    type=click.Choice(PRECISIONS, case_sensitive=False),
    default="single",
    help="single (the default) is within 2e-5 everywhere; double is within 1e-11, and four times the size.",
)
@click.option("--cache/--no-cache", default=True, help="Whether to read and write the cache of tables.")
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False),
    help="Also save the table here. A name that ends in .rgu gets RoyalUr's format.",
)
def command(variant: Variant, threads: int | None, precision: str, cache: bool, output: str | None) -> None:
    """Solve a variant exactly, and keep its table for perfect play.

    VARIANT is finkel (the default), quick, blitz, royalur-blitz, masters or aseb, with any changes, as in
    finkel,pieces=4. A table that is already cached is checked, and solved again only if it is damaged.

    \b
      ur solve quick,safe_rosettes=no
      ur solve blitz --output blitz.urt
    """
    if output is not None:
        check_output(output, TABLE)
        if names_rgu(output):
            rgu.check_rules(variant)
    started = time.perf_counter()
    solution = _sound_table(variant, precision) if cache else None
    if solution:
        click.echo(f"{variant} is already solved.")
    else:
        announce(variant, f"fewer pieces take far less, as in {variant.replace(pieces=2)}", precision)
        with progress_bar(f"Solving {variant}") as progress:
            solution = solve(variant, threads=threads, cache=cache, precision=precision, progress=progress)
        click.echo(f"Solved {variant} in {time.perf_counter() - started:.2f} s.")

    click.echo(f"Positions  {solution.size:,}")
    chance = solution.win_chance(State(variant))
    click.echo(f"Start      the first player wins {chance:.{3 if precision == 'single' else 9}%}")
    if solution.path:
        click.echo(f"File       {_described(solution.path)}")
    if output is not None:
        solution.save(output)
        click.echo(f"Saved      {_described(output)}")


def _sound_table(variant: Variant, precision: str) -> Solution | None:
    """The cached solution, if every block of it is sound."""
    try:
        solution = open_table(variant, precision)
        solution.verified_table()
    except NotSolvedError:
        click.echo(f"The cached table of {variant} was damaged.", err=True)
        return None
    except (OSError, UrError):
        return None
    return solution


def _described(path: str) -> str:
    return f"{without_controls(path)} ({size_in_words(os.path.getsize(path))})"
