"""`ur tournament`: every agent plays every other."""

import functools
from typing import Any

import click

from ..agents.loading import agent_named
from ..arena.tournaments import tournament
from ._matches import match_options, play
from ._options import AGENT_HELP


@click.command(epilog=AGENT_HELP)
@click.argument("agents", nargs=-1, required=True)
@match_options
def command(agents: tuple[str, ...], **options: Any) -> None:
    """Rank several agents by a round robin.

    \b
      ur tournament random greedy easy normal hard
    """
    play(functools.partial(tournament, list(map(agent_named, agents))), **options)
