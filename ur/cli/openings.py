"""`ur openings`: the opening book."""

import json
from typing import Any

import click

from ..coach.openings import MAX_PLIES, openings
from ..rules import Variant
from ._coaching import judging_options
from ._options import variant_argument


@click.command()
@variant_argument
@click.option("--plies", type=click.IntRange(1, MAX_PLIES), default=3, show_default=True, help="How many rolls deep.")
@judging_options
def command(variant: Variant, as_json: bool, **options: Any) -> None:
    """Give the best move for each roll in the first plies.

    VARIANT is finkel by default. It starts no long solve: after `ur solve`, the figures are exact.

    \b
      ur openings quick --plies 4
    """
    book = openings(variant, **options)
    click.echo(json.dumps(book.as_dict()) if as_json else book)
