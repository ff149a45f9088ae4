"""`ur habits`: what a player's mistakes in many games have in common."""

import json
import sys
from typing import Any

import click

from ..coach.habit_reports import left_out
from ..coach.habits import habits
from ..rules import Variant
from ._coaching import judging_options, player_option
from ._records import check_page, load_games, rgn_options, write_page


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@player_option
@click.option("--html", metavar="PAGE", help="Write one page with charts and boards.")
@judging_options
@rgn_options
def command(
    files: tuple[str, ...],
    player: str | None,
    html: str | None,
    as_json: bool,
    variant: Variant | None,
    start: str | None,
    **judging: Any,
) -> None:
    """Add up a player's mistakes over many games.

    Give the saved games oldest first, for the trend. It starts no long solve: after `ur solve`, the figures are exact.
    To practise the mistakes, see `ur puzzles --from`.

    \b
      ur habits games/*.ur --player NAME --html habits.html
    """
    check_page(html)
    games = load_games(files, variant, start)
    report = habits(games, player, **judging)
    if html is not None:
        write_page(html, report.html())
    if as_json or html is not None:
        for sentence in left_out(report):
            click.echo(sentence, err=True)
    if as_json or html is None:
        click.echo(json.dumps(report.as_dict()) if as_json else report)
    if len(games) < len(files):
        sys.exit(1)
