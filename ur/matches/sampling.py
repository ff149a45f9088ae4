"""Positions from games that an agent plays against itself."""

from typing import NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from .. import agents
from ..errors import UrError
from ..rules import Variant, seed_stream
from ..support.checks import integer
from . import playout

DEFAULT_MAX_PLIES = 10_000  # Where games are cut short by default. No preset's get so far.
MAX_PLIES = 10**9
MAX_POSITIONS = 100_000_000


class Sample(NamedTuple):
    """Positions with their rolls, in the order of play."""

    keys: NDArray[np.uint64]
    games: NDArray[np.int64]
    """The number of the game in which each arose."""


def self_play(
    agent: agents.AgentLike,
    variant: Variant,
    count: SupportsIndex,
    seed: SupportsIndex | None,
    max_plies: SupportsIndex = DEFAULT_MAX_PLIES,
    choices_only: bool = False,
) -> Sample:
    """The first `count` positions of the games of `agent`; with `choices_only`, those that have two or more moves."""
    count = integer(count, "the number of positions", 0, MAX_POSITIONS)
    max_plies = integer(max_plies, "max_plies", 100 if choices_only else 1, MAX_PLIES)
    if choices_only:
        require_choices(variant)
    sample = Sample(np.empty(count, np.uint64), np.empty(count, np.int64))
    player = agents.as_agent(agent)._player(variant)
    if not playout.self_play(player, seed_stream(seed), max_plies, choices_only, *sample):
        raise UrError(f"in games of {variant} every move was forced, so there are no decisions to measure")
    return sample


def require_choices(variant: Variant) -> None:
    """Refuses rules under which every move is forced."""
    if variant.pieces == 1:
        raise UrError("with one piece a side every move is forced, so there are no decisions to measure")
