"""`ur review`: what went wrong in a game, and who was lucky."""

import functools
import json
import os
import sys

import click

from .._evaluators import Evaluator, checked
from .._files import write_text
from .._reading import printable
from ..engine import MAX_DEPTH
from ..errors import UrError
from ..games._records import MAX_BYTES
from ..games._report.page import page
from ..games.game import Game
from ..games.review import review
from ..variant import Variant
from ._options import VariantType, evaluator_named
from ._reviewing import echo_review, solved, tolerate_any_text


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
@click.option("--variant", "-v", type=VariantType(), help="The rules, for an RGN file that does not say them.")
@click.option("--start", metavar="POSITION", help="The first position, for an RGN file that does not say it.")
def command(
    files: tuple[str, ...],
    brief: bool,
    as_json: bool,
    html: str | None,
    evaluator: Evaluator,
    depth: int | None,
    variant: Variant | None,
    start: str | None,
) -> None:
    """Find the mistakes and the luck in saved games.

    A FILE is our record, or RoyalUr's JSON or RGN; - is standard input. The figures are exact: the first review under
    any rules solves them, and keeps the table.
    """
    if html is not None and os.path.isfile(html) and not html.lower().endswith((".html", ".htm")):
        raise UrError(f"--html would overwrite {printable(html)}: give it the name of the page, such as review.html")
    tolerate_any_text()
    reviews, failures, solution = [], 0, functools.cache(lambda rules: solved(rules, "--depth 5"))
    exact = evaluator is None and depth is None
    for file in files:
        try:
            game = _load(file, variant, start)
            found = review(game, evaluator=solution(game.variant) if exact else evaluator, depth=depth)
        except (UrError, OSError) as error:
            name, message = printable(file), error.strerror if isinstance(error, OSError) else str(error)
            click.echo(f"Error: {name}: {str(message).removeprefix(f'{name}: ')}", err=True)
            failures += 1
            continue
        if as_json:
            click.echo(json.dumps({"file": file, **found.as_dict()}))
        elif html is None:
            if len(files) > 1:
                click.echo(f"==> {printable(file)} <==")
            echo_review(found, every_ply=not brief)
            click.echo(nl=len(files) > 1)
        if html is not None:
            reviews.append(found)
    if html is not None and reviews:
        write_text(html, page(reviews))
        click.echo(f"Wrote {printable(html)}.", err=True)
    if failures:
        sys.exit(1)


def _load(file: str, variant: Variant | None, start: str | None) -> Game:
    if file == "-":
        return Game.loads(sys.stdin.buffer.read(MAX_BYTES + 1), variant, start=start)
    return Game.load(file, variant, start=start)
