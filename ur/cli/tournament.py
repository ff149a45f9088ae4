"""`ur tournament`: every agent plays every other."""

import functools
from typing import Any

import click

from ..games.tournaments import tournament
from ._contest import contest_options, play
from ._options import AGENT_HELP, agent_named


@click.command(epilog=AGENT_HELP)
@click.argument("agents", nargs=-1, required=True)
@contest_options
def command(agents: tuple[str, ...], **options: Any) -> None:
    """Rank several agents by a round robin.

    \b
      ur tournament random greedy easy normal hard
    """
    play(functools.partial(tournament, list(map(agent_named, agents))), **options)
