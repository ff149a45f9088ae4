"""`ur match`: two agents play each other."""

from typing import Any

import click

from ..agents import Agent
from ..matches.match import match
from ..matches.results import MatchResult
from ..rules import Variant
from ._matches import match_options, play
from ._options import AGENT_HELP


@click.command(epilog=AGENT_HELP)
@click.argument("first")
@click.argument("second")
@click.option(
    "--sprt",
    type=(float, float),
    metavar="LOW HIGH",
    help="Stop once a sequential test can tell whether FIRST is better by LOW Elo or by HIGH.",
)
@match_options
def command(first: str, second: str, **options: Any) -> None:
    """Play a match between two agents.

    Games come in pairs, with colours swapped on the same dice. Where the variant is solved, every move is scored too.

    \b
      ur match hard easy
      ur match mybot:choose normal --games 100000 --sprt 0 20
      ur match hard easy --start openings.txt --save games
    """
    play(_match, (first, second), lambda begun: begun[0].as_dict(), **options)


def _match(agents: list[Agent], variant: Variant | None, **options: Any) -> MatchResult:
    return match(agents[0], agents[1], variant, **options)
