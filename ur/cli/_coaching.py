"""What the coaching commands share."""

import click

from ..agents.loading import evaluator_named
from ..search.engine import MAX_DEPTH
from ._options import together

judging_options = together(
    click.option(
        "--evaluator",
        "-e",
        callback=lambda ctx, param, text: evaluator_named(text),
        help="Judge with classic, net, perfect, a file or module:function. By default, the solution if it is at hand.",
    ),
    click.option("--depth", "-d", type=click.IntRange(1, MAX_DEPTH), help="Judge by a search this far ahead."),
    click.option("--json", "as_json", is_flag=True, help="Print JSON."),
)
player_option = click.option(
    "--player", "-p", metavar="NAME", help="Whose moves to study. By default, the one name that is in every game."
)
