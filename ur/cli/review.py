"""`ur review`: what went wrong in a game, and who was lucky."""

import json
import sys

import click

from ..agents.loading import evaluator_named
from ..console.output import echo_review
from ..errors import UrError
from ..evaluation.evaluator import EvaluatorLike
from ..reviews import review
from ..reviews.reports.page import page
from ..rules import Variant
from ..search.engine import MAX_DEPTH
from ..search.evaluators import checked
from ..support.text import printable
from ._records import check_page, echo_failure, load_game, rgn_options, write_page


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--brief", is_flag=True, help="Leave out the table of every ply.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, one line a game.")
@click.option("--html", metavar="PAGE", help="Write one page with the graph and a board for each mistake.")
@click.option(
    "--evaluator",
    "-e",
    callback=lambda ctx, param, text: checked(evaluator_named(text)),
    help="Search with classic, net or your own module:function, instead of solving.",
)
@click.option("--depth", "-d", type=click.IntRange(1, MAX_DEPTH), help="Search this far ahead, instead of solving.")
@rgn_options
def command(
    files: tuple[str, ...],
    brief: bool,
    as_json: bool,
    html: str | None,
    evaluator: EvaluatorLike,
    depth: int | None,
    variant: Variant | None,
    start: str | None,
) -> None:
    """Find the mistakes and the luck in saved games.

    A FILE is our record, or RoyalUr's JSON or RGN; - is standard input. The figures are exact if the rules are
    solved, or take only seconds to solve, which is done once. For the totals of many games, see `ur habits`.

    \b
      ur review game.ur --html review.html
    """
    check_page(html)
    reviews, failures = [], 0
    for file in files:
        try:
            game = load_game(file, variant, start)
            found = review(game, evaluator=evaluator, depth=depth)
        except (UrError, OSError) as error:
            echo_failure(file, error)
            failures += 1
            continue
        if as_json:
            click.echo(json.dumps({"file": file, **found.as_dict()}))
            if found.advice:
                click.echo(found.advice, err=True)
        elif html is None:
            if len(files) > 1:
                click.echo(f"==> {printable(file)} <==")
            echo_review(found, every_ply=not brief)
            click.echo(nl=len(files) > 1)
        if html is not None:
            reviews.append(found)
    if html is not None and reviews:
        write_page(html, page(reviews))
    if (count := len(files) - failures) > 1 and not as_json:
        advice = f"To add up these {count} games by kind of mistake: ur habits FILE... --player NAME"
        click.echo(advice, err=html is not None)
    if failures:
        sys.exit(1)
