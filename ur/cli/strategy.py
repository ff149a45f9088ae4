"""`ur strategy`: how good the rules of thumb are."""

import json
from typing import Any

import click

from ..coach.rules_of_thumb import DEFAULT_GAMES, rules_of_thumb
from ..console.progress import progress_bar
from ..rules import Variant
from ._coaching import judging_options
from ._options import variant_argument


@click.command()
@variant_argument
@click.option("--games", type=int, default=DEFAULT_GAMES, show_default=True, help="How many games to sample.")
@click.option("--seed", type=int, default=1, show_default=True, help="For their dice.")
@judging_options
def command(variant: Variant, as_json: bool, **options: Any) -> None:
    """Say how often rules of thumb are right.

    For rules such as "capture when you can", it measures how often each applies, how often it is right, and what always
    following it costs. VARIANT is finkel by default.

    \b
      ur strategy quick --games 300
    """
    with progress_bar("Playing") as progress:
        found = rules_of_thumb(variant, progress=progress, **options)
    click.echo(json.dumps(found.as_dict()) if as_json else found)
