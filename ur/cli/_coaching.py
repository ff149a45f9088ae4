"""What the coaching commands share."""

from collections.abc import Sequence

import click

from ..agents.loading import evaluator_named
from ..records import Game
from ..rules import Variant
from ..search.engine import MAX_DEPTH
from ..support.text import plural
from ._options import together
from ._records import load_games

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


def readable_games(files: Sequence[str], variant: Variant | None, start: str | None = None) -> list[Game]:
    """As `load_games`, which also says how many files it left out."""
    games = load_games(files, variant, start)
    if unread := len(files) - len(games):
        click.echo(f"Left out: {plural(unread, 'file')} that could not be read.", err=True)
    return games
