"""`ur tournament`: every agent plays every other."""

from collections.abc import Sequence
from typing import Any

import click

from ..matches.results import MatchResult
from ..matches.tournaments import TournamentResult, tournament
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
    play(tournament, agents, _partial_json, numbered=True, **options)


def _partial_json(matches: Sequence[MatchResult]) -> object:
    """There are no standings, since the agents have not met the same opponents."""
    first = matches[0]
    return TournamentResult(variant=first.variant, seed=first.seed, standings=(), matches=tuple(matches)).as_dict()
